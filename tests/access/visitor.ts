import { CSRF_FRAGMENT, CSRF_HEADER } from '@andon/protocol';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';

type Headers = Record<string, string>;

/** A caller with a bearer token, or with a browser's cookies. It follows a redirect only when asked. */
export class Visitor {
  readonly cookies = new Map<string, string>();
  csrfToken?: string;

  constructor(
    readonly url: string,
    readonly token?: string,
  ) {}

  /** A text is sent as it is. Only a JSON reply is read, since another may never end. */
  async ask(method: string, path: string, body?: object | string, more: Headers = {}) {
    const content = typeof body === 'object' ? JSON.stringify(body) : body;
    const headers = {
      cookie: [...this.cookies].map((pair) => pair.join('=')).join('; '),
      ...(this.token !== undefined && { authorization: `Bearer ${this.token}` }),
      ...(this.csrfToken && { [CSRF_HEADER]: this.csrfToken }),
      ...(content && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(content) }),
      ...more,
    };
    const sent = request(new URL(path, this.url), { method, headers, agent: false }).end(content);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    for (const cookie of response.headers['set-cookie'] ?? []) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(cookie)!;
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const json = response.headers['content-type']?.startsWith('application/json') ? await text(response) : '';
    sent.on('error', () => undefined).destroy();
    return { status: response.statusCode!, headers: response.headers, body: json ? JSON.parse(json) : undefined };
  }

  /** Where a request sends the browser. As the console does, it keeps the CSRF token that a sign-in ends with. */
  async visit(path: string, headers?: Headers) {
    const { location } = (await this.ask('GET', path, undefined, headers)).headers;
    const [landing, csrfToken] = location!.split(CSRF_FRAGMENT);
    this.csrfToken = csrfToken ?? this.csrfToken;
    return landing;
  }

  async me(url = this.url) {
    return (await this.ask('GET', `${url}/api/auth/me`)).body;
  }

  /** Logs in at the provider, and gives the address to which it sends the browser back. */
  async logIn(providerUrl: string, login: string) {
    const browser = new Visitor(providerUrl);
    const form = await browser.visit(providerUrl);
    const posted = await browser.ask('POST', form, `login=${login}`, {
      'content-type': 'application/x-www-form-urlencoded',
    });
    return browser.visit(posted.headers.location!);
  }

  /** The whole sign-in. Gives the page on which it ends. */
  async signIn(login: string, query = '') {
    return this.visit(await this.logIn(await this.visit(`/api/auth/sign-in${query}`), login));
  }
}

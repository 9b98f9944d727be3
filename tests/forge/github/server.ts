import { createVerify, generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { BOT } from '../test-forge';
import { replyOf, requestProblems } from './description';
import { serveGit } from './git-http';
import { userOf, type Hosted } from './hosted';
import { Answer, ROUTES } from './routes';

const HOUR_MS = 3_600_000;
const MOST_BODY_CHARACTERS = 65_536;

/** Stands in for one request. It may call `serve`, and may lose the response. */
export type Fault = (serve: () => Answer) => Answer | 'lost';

/** GitHub's REST API and git on loopback. Whatever does not fit GitHub's description lands in `problems`. */
export async function startServer(root: string) {
  const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const state = {
    repositories: new Map<string, Hosted>(),
    tokens: new Map([['token-of-the-stand-in', { login: BOT, expiresMs: Infinity }]]),
    problems: [] as string[],
    requests: [] as { route: string; atMs: number }[],
    /** By route. Each is used once. */
    faults: new Map<string, Fault[]>(),
    clockAheadMs: 0,
  };

  const appRoutes = {
    'GET /app': () => ({ slug: 'andon-app' }),
    'GET ~/installation': () => ({ id: 7 }),
    'POST /app/installations/{installation_id}/access_tokens': () => {
      const [token, expiresMs] = [`ghs_${randomBytes(30).toString('hex')}`, Date.now() + state.clockAheadMs + HOUR_MS];
      state.tokens.set(token, { login: 'andon-app[bot]', expiresMs });
      return { token, expires_at: new Date(expiresMs).toISOString() };
    },
  };
  const table = Object.entries({ ...ROUTES, ...appRoutes }).map(([short, handle]) => {
    const route = short.replace('~', '/repos/{owner}/{repo}');
    const pattern = route.replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>${name === 'branch' ? '.+' : '[^/]+'})`);
    return { short, route, handle, pattern: new RegExp(`^${pattern}$`) };
  });

  function loginOf(token = '') {
    const found = state.tokens.get(token);
    return found && found.expiresMs > Date.now() + state.clockAheadMs ? found.login : undefined;
  }

  function isApp(jwt = '') {
    const [header, payload, signature = ''] = jwt.split('.');
    return createVerify('RSA-SHA256').update(`${header}.${payload}`).verify(keys.publicKey, signature, 'base64url');
  }

  async function serveApi(request: IncomingMessage, url: URL): Promise<Answer | 'lost'> {
    const line = `${request.method} ${url.pathname.replace('/api/v3', '')}`;
    const entry = table.find(({ pattern }) => pattern.test(line));
    if (!entry) throw new Error(`The stand-in has no ${line}`);
    const inPath = Object.entries(entry.pattern.exec(line)!.groups ?? {}).map(([name, value]) => [
      name,
      decodeURIComponent(value),
    ]);
    const at = Object.fromEntries([...inPath, ...url.searchParams]);
    const sent = await text(request);
    const body = sent ? JSON.parse(sent) : undefined;
    state.problems.push(...requestProblems(entry.route, at, body));
    state.requests.push({ route: entry.short, atMs: Date.now() });

    const credential = request.headers.authorization?.split(' ')[1];
    const login = entry.short in appRoutes ? isApp(credential) && 'app' : loginOf(credential);
    if (!login) return new Answer(401, { message: 'Bad credentials' });
    if (body?.body?.length > MOST_BODY_CHARACTERS) return new Answer(422, { message: 'Body is too long' });
    const repo = state.repositories.get(`${at.owner}/${at.repo}`);
    if (at.repo && !repo) return new Answer(404, { message: 'Not Found' });

    const serve = () => {
      const value = entry.handle({ repo, login, at, body });
      const answer = value instanceof Answer ? value : pageOf(value, url, request.method === 'POST' ? 201 : 200);
      const reply = replyOf(entry.route, answer.status, answer.body);
      state.problems.push(...reply.problems);
      return new Answer(answer.status, reply.body, answer.headers);
    };
    return (state.faults.get(entry.short)?.shift() ?? serve)(serve);
  }

  /** It knows one query: the last edit of a node. */
  async function serveGraphQl(request: IncomingMessage): Promise<Answer | 'lost'> {
    if (!loginOf(request.headers.authorization?.split(' ')[1])) return new Answer(401, { message: 'Bad credentials' });
    const { variables } = JSON.parse(await text(request));
    const texts = [...state.repositories.values()].flatMap((repo) => repo.texts);
    const { edit } = texts.find(({ node_id }) => node_id === variables.id);
    const editor = edit && { __typename: userOf(edit.login).type, login: edit.login.replace('[bot]', '') };
    const serve = () => new Answer(200, { data: { node: { lastEditedAt: edit?.at ?? null, editor: editor ?? null } } });
    return (state.faults.get('POST /graphql')?.shift() ?? serve)(serve);
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url!, `http://${request.headers.host}`);
    const job = /^\/(.+)\/logs\/(\d+)$/.exec(url.pathname);
    if (job)
      return response
        .writeHead(200, { 'content-type': 'text/plain' })
        .end(state.repositories.get(job[1])!.checkRuns.find(({ id }) => id === Number(job[2])).log);
    const isGraphQl = url.pathname === '/api/graphql';
    if (!isGraphQl && !url.pathname.startsWith('/api/v3/')) {
      const token = atob(request.headers.authorization?.split(' ')[1] ?? '').split(':')[1];
      return loginOf(token)
        ? serveGit(root, request, response)
        : response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    }
    const answer = await (isGraphQl ? serveGraphQl(request) : serveApi(request, url));
    if (answer === 'lost') return response.destroy();
    response
      .writeHead(answer.status, { 'content-type': 'application/json', ...answer.headers })
      .end(JSON.stringify(answer.body));
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      state.problems.push(String(error));
      response.writeHead(500).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    privateKey: keys.privateKey.export({ type: 'pkcs1', format: 'pem' }) as string,
    close: () => void (server.close(), server.closeAllConnections()),
  });
}

/** Thirty to a page, even when more are asked for, so that every list needs its links. */
function pageOf(value: unknown, url: URL, status: number) {
  if (!Array.isArray(value)) return new Answer(status, value as object);
  const page = Number(url.searchParams.get('page') ?? 1);
  url.searchParams.set('page', String(page + 1));
  return new Answer(
    status,
    value.slice((page - 1) * 30, page * 30),
    value.length > page * 30 ? { link: `<${url}>; rel="next"` } : {},
  );
}

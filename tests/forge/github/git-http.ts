import { execa } from 'execa';
import type { IncomingMessage, ServerResponse } from 'node:http';

/** Serves one request of git's smart HTTP protocol with git's own CGI program. */
export async function serveGit(root: string, request: IncomingMessage, response: ServerResponse) {
  const { pathname, search } = new URL(request.url!, 'http://localhost');
  const env = {
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: 'someone',
    REQUEST_METHOD: request.method,
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const output = Buffer.from(
    (
      await execa('git', ['http-backend'], {
        env,
        input: request,
        encoding: 'buffer',
        stripFinalNewline: false,
        reject: false,
      })
    ).stdout,
  );
  const end = output.indexOf('\r\n\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(
    output
      .toString('utf8', 0, end)
      .split('\r\n')
      .map((line) => line.split(': ')),
  );
  response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
}

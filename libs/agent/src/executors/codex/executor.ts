import { timingSafeEqual } from 'node:crypto';
import { apiKeyOf } from '../../api-key';
import { serveTools } from '../../cli/tool-server';
import { startCli } from '../../cli/cli-process';
import { withResources } from '../../cli/resources';
import { Session } from '../../cli/session';
import type { Executor, Outcome } from '../../executor';
import { Relay } from '../../gateway/relay';
import { responses } from '../../gateway/responses';
import { serveGateway, errorResponse, type GatewayResponse, type GatewayRequest } from '../../gateway/server';
import { oneLine } from '../../one-line';
import { CallTracker } from '../../call-tracker';
import { CodexGateway } from './gateway';
import { CODEX_LOGIN_REMEDY, codexLogin, findCodex, NO_CODEX, noLoginReport } from './installation';
import { prepareInvocation, SECRET_HEADER } from './invocation';

export const createCodexExecutor = (env: NodeJS.ProcessEnv): Executor => ({
  name: 'codex',
  run: (call) => CallTracker.perform(call, (work) => runCodex(work, env)),
});

function holds({ headers }: GatewayRequest, secret: string): boolean {
  const [given, expected] = [Buffer.from(String(headers[SECRET_HEADER])), Buffer.from(secret)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

async function runCodex<T>(work: CallTracker<T>, env: NodeJS.ProcessEnv): Promise<Outcome<T>> {
  const program = await findCodex(env);
  if (!program) return { kind: 'unavailable', message: NO_CODEX };
  // A login comes before a key, so that a subscription is what gets billed.
  const login = await codexLogin(program, env);
  if (login.state === 'unknown') return { kind: 'unavailable', message: noLoginReport(program, login.detail) };
  const isSignedIn = login.state === 'signed_in';
  const apiKey = isSignedIn ? undefined : apiKeyOf(env, 'OPENAI_API_KEY');
  if (!isSignedIn && !apiKey)
    return { kind: 'login_expired', message: `Codex is not signed in. ${CODEX_LOGIN_REMEDY}` };

  return withResources(async (folder, hold) => {
    const session = new Session(work);
    const gateway = new CodexGateway(session, hold(new Relay(session, env)), {
      apiKey,
      baseUrl: env.OPENAI_BASE_URL,
    });
    const server = hold(await serveTools(work.call.toolbox.definitions, (name, input) => session.useTool(name, input)));
    const answer = async (request: GatewayRequest): Promise<GatewayResponse> => {
      if (!holds(request, server.secret)) return errorResponse(401, 'This gateway serves one process.');
      if (request.path !== responses.path) return errorResponse(404, `Only ${responses.path} is served.`);
      return session.handle(() => gateway.answer(request));
    };
    const gatewayUrl = `http://127.0.0.1:${hold(await serveGateway(answer)).port}`;

    let said = '';
    const invocation = await prepareInvocation(work.call, { program, env, folder, isSignedIn, gatewayUrl, server });
    const cli = startCli(invocation, (line) => (said = /^\{"type":"(error|turn\.failed)"/.test(line) ? line : said));
    void cli.ended.then((how) => {
      const cause = oneLine(said || how.replace(/^(exit code \d+: )?WARNING: .*$/gm, '$1'), 500);
      const message = `Codex ended without an answer (${cause}). Check it with "codex doctor", and update it.`;
      session.end(gateway.refusedLogin ?? { kind: gateway.hasBegun ? 'failed' : 'unavailable', message });
    });
    await session.ended();
    await cli.end(0);
    return session.outcome();
  });
}

import { matchesSecret } from '@andon/egress/local-server';
import { startCli } from '../../cli/cli-process';
import { withResources } from '../../cli/resources';
import { Session } from '../../cli/session';
import { serveTools } from '../../cli/tool-server';
import { Relay } from '../../gateway/relay';
import { responses } from '../../gateway/responses';
import { errorResponse, type GatewayRequest, type GatewayResponse, serveGateway } from '../../gateway/server';
import { oneLine } from '../../one-line';
import type { RunAgent } from '../adapter';
import { CodexGateway } from './gateway';
import { findCodex } from './installation';
import { prepareInvocation, SECRET_HEADER } from './invocation';

export const run: RunAgent = async (tracker, { env }) => {
  const found = await findCodex(env);
  if (!found.ok) return { kind: found.lacksKey ? 'login_expired' : 'unavailable', message: found.message };
  const { program, apiKey } = found;
  const isSignedIn = !apiKey;

  return withResources(async (folder, hold) => {
    const session = new Session(tracker);
    const gateway = new CodexGateway(session, hold(new Relay(session, env)), { apiKey, baseUrl: env.OPENAI_BASE_URL });
    const server = hold(await serveTools(tracker.call.toolbox.definitions, session.useTool));
    const answer = async (request: GatewayRequest): Promise<GatewayResponse> => {
      if (!matchesSecret(request.headers[SECRET_HEADER], server.secret))
        return errorResponse(401, 'This gateway serves one process.');
      if (request.path !== responses.path) return errorResponse(404, `Only ${responses.path} is served.`);
      return session.handle(() => gateway.answer(request));
    };
    const { url: gatewayUrl } = hold(await serveGateway(answer));

    let lastError = '';
    const invocation = await prepareInvocation(tracker.call, { program, env, folder, isSignedIn, gatewayUrl, server });
    const cli = startCli(
      invocation,
      (line) => (lastError = /^\{"type":"(error|turn\.failed)"/.test(line) ? line : lastError),
    );
    void cli.ended.then((how) => {
      const cause = oneLine(lastError || how.replace(/^(exit code \d+: )?WARNING: .*$/gm, '$1'), 500);
      const message = `Codex ended without an answer (${cause}). Check it with "codex doctor", and update it.`;
      session.end(gateway.refusedLogin ?? { kind: gateway.hasBegun ? 'failed' : 'unavailable', message });
    });
    await session.ended();
    await cli.end(0);
    return session.outcome();
  });
};

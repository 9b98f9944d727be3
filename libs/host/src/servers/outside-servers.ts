import { messageOf, Refusal } from '@andon/home';

const SERVERS = {
  database: {
    variable: 'ANDON_DATABASE_URL',
    form: /^postgres(ql)?:\/\//,
    example: 'postgres://user:password@host:5432/andon',
    check: async (url: string): Promise<string> => (await import('@andon/store')).checkDatabase(url),
  },
  bus: {
    variable: 'ANDON_NATS_URL',
    form: /^(nats|tls):\/\//,
    example: 'nats://user:password@host:4222',
    check: async (url: string): Promise<string> => (await import('@andon/bus')).checkBus(url),
  },
};

export type ServerName = keyof typeof SERVERS;

export const variableOf = (server: ServerName): string => SERVERS[server].variable;

export const versionAt = (server: ServerName, url: string): Promise<string> => SERVERS[server].check(url);

/** The server that the environment selects, once it has answered. No message repeats the URL: it may hold a password. */
export async function outsideServer(
  server: ServerName,
  env: NodeJS.ProcessEnv,
): Promise<{ url: string; version: string } | undefined> {
  const { variable, form, example } = SERVERS[server];
  const url = env[variable];
  if (!url) return undefined;
  const remedy = `or unset it to use the ${server} that Andon starts itself.`;
  if (!form.test(url))
    throw new Refusal('bad_setting', `${variable} is not a URL like ${example}. Correct it, ${remedy}`);
  try {
    const login = server === 'bus' ? (await import('./logins')).anyNatsLogin(url, env) : url;
    return { url, version: await versionAt(server, login) };
  } catch (error) {
    const cause = `The ${server} at ${variable} cannot be used (${messageOf(error)}).`;
    throw new Refusal('server_unreachable', `${cause} Start the server, correct the variable, ${remedy}`);
  }
}

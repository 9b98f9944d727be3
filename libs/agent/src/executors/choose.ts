import type { Config, Executors } from '@andon/settings';
import type { Availability, Unavailable } from './adapter';
import { BUILT_IN_EXECUTORS, EXECUTOR_CREDENTIALS, findExecutor, noSuchExecutor } from './lookup';

export type Choice = { ok: true; name: string } | Unavailable;

async function check(name: string, env: NodeJS.ProcessEnv, executors: Executors): Promise<Availability> {
  const found = findExecutor(name, executors);
  return found ? found.adapter.check({ ...found, env }) : { ok: false, message: noSuchExecutor(name, executors) };
}

/** A login comes before a key, so that a subscription is what gets billed. */
async function chooseAny(env: NodeJS.ProcessEnv, executors: Executors): Promise<Choice> {
  let withKey: string | undefined;
  const hints: string[] = [];
  for (const name of BUILT_IN_EXECUTORS) {
    const availability = await check(name, env, executors);
    if (availability.ok && availability.using === 'login') return { ok: true, name };
    if (availability.ok) withKey ??= name;
    else if (availability.hint) hints.push(availability.hint);
  }
  if (withKey) return { ok: true, name: withKey };
  const [key] = EXECUTOR_CREDENTIALS.keys();
  const message =
    `There are no model credentials: ${key} is not set. ${hints.join(' ')} ` +
    `Or export ${key}, or store it with \`andon credentials set ${key}\`.`;
  return { ok: false, message, lacksKey: true };
}

/** Free: it calls no model, so it cannot tell whether the credentials will be accepted. */
export async function chooseExecutor(
  name: string,
  env: NodeJS.ProcessEnv,
  { executors = {} }: Partial<Pick<Config, 'executors'>> = {},
): Promise<Choice> {
  if (name === 'auto') return chooseAny(env, executors);
  const availability = await check(name, env, executors);
  return availability.ok
    ? { ok: true, name }
    : { ok: false, message: availability.message, lacksKey: availability.lacksKey };
}

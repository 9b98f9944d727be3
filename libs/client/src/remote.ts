import { Refusal } from '@andon/home';
import { Api } from './api';

/** The API that ANDON_URL names, if it is set. */
export function remoteApi(env: NodeJS.ProcessEnv): Api | undefined {
  if (!env.ANDON_URL) return undefined;
  const url = URL.canParse(env.ANDON_URL) ? new URL(env.ANDON_URL) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal(
      'bad_setting',
      'ANDON_URL is not a web address. Write it like http://127.0.0.1:8080, or unset it.',
    );
  }
  const token = env.ANDON_TOKEN?.trim();
  if (!token) {
    const remedy = 'Set it to a token from `andon token create`, which an admin can run.';
    throw new Refusal('bad_setting', `ANDON_URL is set and ANDON_TOKEN is not. ${remedy}`);
  }
  return new Api(url.origin + url.pathname.replace(/(\/api)?\/*$/, ''), token, env);
}

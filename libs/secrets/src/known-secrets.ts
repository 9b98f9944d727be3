const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|_PASS|_PWD|_PAT|KEY_BASE)(_?\d+)?$/i;
/** Such a variable may name a file instead. A token in base64 can start with a slash too, so no other is taken so. */
const FILE_SETTING = /(KEY|CREDENTIALS?)=\/[^+=]*$/i;
const URL_PASSWORD = /^[\w+:.-]+:\/\/[^/@]*:([^/@]+)@|[?&]password=([^&]+)/;
/** Shorter values, such as `true` or `postgres`, turn up in ordinary text. */
export const SHORTEST_SECRET = 12;

/** The credentials in a service's environment and connection URLs. */
export function knownSecrets(env: Record<string, string | undefined>, urls: readonly string[]): string[] {
  const named = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && !FILE_SETTING.test(`${name}=${value}`) ? [value] : [],
  );
  const inUrls = [...urls, ...Object.values(env)].flatMap(
    (url = '') => URL_PASSWORD.exec(url)?.slice(1).filter(Boolean) ?? [],
  );
  const secrets = new Set([...named, ...inUrls].map((secret) => secret.trim()));
  return [...secrets].filter((secret) => secret.length >= SHORTEST_SECRET);
}

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export const VIEWPORT = { width: 1280, height: 800 };

export const isServerError = (status: number): boolean => status >= 500;

export const originOf = (port: number): string => `http://localhost:${port}`;

/** In the sandbox, loopback holds the app and its services and nothing else. */
export function isInSandbox(address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === 'http:' && LOOPBACK.includes(url.hostname);
}

/** The URL that an agent means, if it may go there. The sandbox has no network, but it does have files. */
export function allowedAddress(given: string, port: number): string | undefined {
  const text = given.trim();
  const address = LOOPBACK.some((host) => text.startsWith(host)) ? `http://${text}` : text;
  const url = URL.canParse(address, originOf(port)) ? new URL(address, originOf(port)).href : '';
  return isInSandbox(url) ? url : undefined;
}

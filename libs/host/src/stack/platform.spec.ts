import { requireLinux } from './platform';

it.each([
  ['darwin', /needs Linux.*container/],
  ['win32', /needs Linux.*WSL/],
] as const)('names the route to a sandbox on %s', (platform, message) => {
  expect(() => requireLinux(platform)).toThrow(message);
});

import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { temporaryFolder } from './repository';

/** The token in the made-up login of `claudeEnvironment`. */
export const DUMMY_LOGIN = 'dummy-login-token';

/** A folder for PATH that holds only the project's own Claude Code, whether or not npm ran its install script. */
function claudeFolder(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const libc = process.platform === 'linux' && !header.glibcVersionRuntime ? '-musl' : '';
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}${libc}`;
  const manifest = createRequire(import.meta.url).resolve(`${name}/package.json`);
  const folder = temporaryFolder();
  symlinkSync(join(dirname(manifest), 'claude'), join(folder, 'claude'));
  return folder;
}

/**
 * A whole environment in which `claude` is the project's own, has a new HOME, and talks to `modelUrl`. It takes
 * nothing from the host. When you add to its PATH, add at the end.
 */
export function claudeEnvironment(
  modelUrl: string,
  { signedIn = true } = {},
): { PATH: string; HOME: string; ANTHROPIC_BASE_URL: string } {
  const home = temporaryFolder();
  mkdirSync(join(home, '.claude'));
  if (signedIn) {
    const claudeAiOauth = {
      accessToken: DUMMY_LOGIN,
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference'],
      subscriptionType: 'max',
    };
    writeFileSync(join(home, '.claude', '.credentials.json'), JSON.stringify({ claudeAiOauth }), { mode: 0o600 });
  }
  return { PATH: claudeFolder(), HOME: home, ANTHROPIC_BASE_URL: modelUrl };
}

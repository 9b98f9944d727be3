import { temporaryFolder, writeFiles } from '@andon/testing';
import { readdirSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const CODEX_LOGIN = 'dummy-codex-login';

/** The project's own Codex binary. */
export function codexProgram() {
  const manifest = createRequire(import.meta.url).resolve(
    `@openai/codex-${process.platform}-${process.arch}/package.json`,
  );
  const vendor = join(dirname(manifest), 'vendor');
  return join(vendor, readdirSync(vendor)[0], 'bin', 'codex');
}

/** A whole environment in which `codex` is the project's own, has a new HOME, and is relayed to `modelUrl`. */
export function codexEnvironment(modelUrl, { signedIn = true } = {}) {
  const [path, home] = [temporaryFolder(), temporaryFolder()];
  symlinkSync(codexProgram(), join(path, 'codex'));
  if (signedIn) writeFiles(home, { '.codex/auth.json': JSON.stringify({ OPENAI_API_KEY: CODEX_LOGIN }) });
  // The scripted server opens no tunnel, so as a proxy it keeps Codex from every other host.
  return { PATH: path, HOME: home, OPENAI_BASE_URL: modelUrl, HTTPS_PROXY: new URL(modelUrl).origin };
}

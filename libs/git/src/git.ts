import { execa, type Options, type Result } from 'execa';
import type { Readable } from 'node:stream';

const TIMEOUT_MS = 30 * 60_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Andon's commits carry this identity, so that they need none from the host. */
const IDENTITY = {
  GIT_AUTHOR_NAME: 'Andon',
  GIT_AUTHOR_EMAIL: 'andon@localhost',
  GIT_COMMITTER_NAME: 'Andon',
  GIT_COMMITTER_EMAIL: 'andon@localhost',
};

export const NO_SETTINGS = { GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };

// What git sets for a hook or an alias. Inherited, they would aim every command at another repository.
const LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|.*OBJECT_DIRECTOR.*|.*_PATHSPECS)$/;

const SPAWN = { cwd: '/', extendEnv: false, encoding: 'buffer', reject: false, stripFinalNewline: false } as const;

export interface GitOptions {
  input?: string | Readable;
  env?: Record<string, string>;
  timeoutMs?: number;
}

export class GitError extends Error {
  constructor(
    args: readonly string[],
    /** What git itself said. */
    readonly reason: string,
    readonly exitCode: number | undefined,
    /** The system's, where git could not be started. */
    readonly code?: string,
  ) {
    super(`git ${args[0]} failed: ${reason}`);
  }
}

export class Git {
  private constructor(
    private readonly prefix: readonly string[],
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** For a git directory that Andon made. No setting of the host applies. */
  static own(gitDir: string): Git {
    return new Git([], { PATH: process.env.PATH, GIT_DIR: gitDir, ...NO_SETTINGS, ...IDENTITY });
  }

  /** For a person's repository or remote. Their logins and trust settings apply, and their hooks do not. */
  static user(folder: string, env: Record<string, string> = {}): Git {
    const inherited = Object.entries(process.env).filter(([name]) => !LOCATION.test(name));
    const settings = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];
    return new Git(
      ['-C', folder, '--no-optional-locks', '--no-replace-objects', ...settings.flatMap((pair) => ['-c', pair])],
      { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...env },
    );
  }

  with(env: Record<string, string>): Git {
    return new Git(this.prefix, { ...this.env, ...env });
  }

  async bytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const result = await execa('git', [...this.prefix, ...args], {
      ...this.spawnOptions(options),
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    if (result.failed) throw errorOf(args, result);
    return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.length);
  }

  /** The output without its last newline. */
  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** For commands that answer "there is none" with exit code 1. */
  async optional(args: readonly string[]): Promise<string | undefined> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitError && error.exitCode === 1) return undefined;
      throw error;
    }
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.optional(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  }

  /** False too where the repository lacks `ancestor`. */
  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    if (!(await this.commitOf(ancestor))) return false;
    return (await this.optional(['merge-base', '--is-ancestor', ancestor, descendant])) !== undefined;
  }

  /** Output of any size. Git is stopped if the reader stops early. */
  async *stream(args: readonly string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
    const child = execa('git', [...this.prefix, ...args], { ...this.spawnOptions(options), buffer: { stdout: false } });
    try {
      yield* child.stdout;
      const result = await child;
      if (result.failed) throw errorOf(args, result);
    } finally {
      child.kill();
    }
  }

  /** The start of the output. */
  async head(args: readonly string[], maxBytes: number, options?: GitOptions): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of this.stream(args, options)) {
      chunks.push(chunk);
      if ((bytes += chunk.length) >= maxBytes) break;
    }
    return Buffer.concat(chunks).subarray(0, maxBytes);
  }

  private spawnOptions({
    input = '',
    env,
    timeoutMs = TIMEOUT_MS,
  }: GitOptions): typeof SPAWN & Pick<Options, 'input' | 'env' | 'timeout'> {
    return { ...SPAWN, input, env: { ...this.env, ...env }, timeout: timeoutMs };
  }
}

function errorOf(args: readonly string[], failure: Omit<Result<typeof SPAWN>, 'stdout' | 'stdio'>): GitError {
  if (failure.timedOut) return new GitError(args, 'it took too long', undefined);
  if (failure.isMaxBuffer) return new GitError(args, `its output is over ${MAX_OUTPUT_BYTES >> 20} MiB`, undefined);
  const reason = failure.originalMessage || Buffer.from(failure.stderr).toString().trim();
  return new GitError(args, reason, failure.exitCode, failure.code);
}

export function splitNul(text: string): string[] {
  return text.split('\0').filter((part) => part !== '');
}

export function joinNul(parts: readonly string[]): string {
  return parts.map((part) => `${part}\0`).join('');
}

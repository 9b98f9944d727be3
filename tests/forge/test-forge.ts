import type { ForgeRepository } from '@andon/run';
import { git } from '@andon/testing';
import { execa } from 'execa';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const WEBHOOK_SECRET = 'secret-of-the-test-webhook';
export const BOT = 'andon-bot';

/** The writer has write access. The outsider can only read. */
export type Person = 'writer' | 'outsider';

export interface ReviewInput {
  event: 'APPROVE' | 'REQUEST_CHANGES' | 'COMMENT';
  body?: string;
  comments?: { path: string; line: number; body: string }[];
}

/** One repository, and what people do there. */
export interface TestRepository {
  repository: ForgeRepository;
  /** For `repositories` in config.yaml. */
  entry: { url: string; [forge: string]: string };
  issueUrl(number: number): string;
  hook(apiUrl: string): Promise<void>;
  openIssue(who: Person, title: string, body?: string): Promise<number>;
  label(who: Person, number: number, label?: string): Promise<void>;
  comment(who: Person, number: number, body: string): Promise<void>;
  editIssue(who: Person, number: number, changes: { title?: string; body?: string }): Promise<void>;
  /** By a bot, or someone else who may edit others' comments and has no write access. */
  alterComment(id: number, body: string): Promise<void>;
  review(who: Person, number: number, review: ReviewInput): Promise<void>;
  setStatus(commit: string, state: 'pending' | 'failure' | 'success', description: string): Promise<void>;
  editPull(number: number, changes: { body?: string; state?: 'open' | 'closed' }): Promise<void>;
  merge(number: number): Promise<void>;
  /** A rule for these branches, which bars pushes unless it only forbids forcing them. */
  protect(pattern: string, bars?: 'pushes' | 'forcing'): Promise<void>;
  publish(): Promise<void>;
  /** A person's commit on a branch, which starts from main if it is new. */
  push(branch: string, files: Record<string, string>): Promise<string>;
  /** Runs git in the repository as the server stores it. */
  git(...args: string[]): string;
}

export interface TestForge {
  config: object;
  env: Record<string, string>;
  create(name: string, files: Record<string, string>): Promise<TestRepository>;
  close(): Promise<void>;
}

/** Forges give times to the second. */
export const nextSecond = () => sleep(1010 - (Date.now() % 1000));

/** Git runs beside the test, because the server may be in this process. */
export async function pushFiles(url: string, branch: string, files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'andon-push-'));
  const remotely = (...args: string[]) => execa('git', args, { cwd: folder, env: { GIT_CONFIG_GLOBAL: '/dev/null' } });
  await remotely('clone', url, '.');
  const start = [`origin/${branch}`, 'origin/main'].find((name) => git(folder, 'branch', '--remotes', '--list', name));
  if (start) git(folder, 'checkout', '--detach', start);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  git(folder, 'add', '--all');
  git(folder, 'commit', '--message=Work of a person');
  await remotely('push', 'origin', `HEAD:refs/heads/${branch}`);
  const commit = git(folder, 'rev-parse', 'HEAD');
  rmSync(folder, { recursive: true });
  return commit;
}

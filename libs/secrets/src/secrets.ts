import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { clearing, REMOVED } from './known-secrets';
import { findMarked, type Mark } from './marks';

export interface Sighting {
  /** What it looks like, never the value. */
  kind: string;
  start: number;
  end: number;
}

// The profiler is always on and keeps every mark, so a service would grow and slow down with each text.
secretLintProfiler.mark = (): void => undefined;

/** Tests and examples log in to a host that the internet cannot reach, with a password that opens nothing else. */
const SAMPLE_LOGIN =
  /^[\w+:]+:\/\/[^\s/@]*@([\w-]+|127\.0\.0\.1|([\w-]+\.)*(example(\.(com|org|net))?|test|invalid))(?![\w.@-])/;

// Without the rule that obeys `secretlint-disable`, since the text under inspection could hold that comment.
const config = {
  rules: rules.filter((rule) => !rule.meta.id.endsWith('filter-comments')).map((rule) => ({ id: rule.meta.id, rule })),
};

/** Only digests of these are kept, so they are known by their shape. */
export const API_TOKEN_PREFIX = 'andon_token_';
const API_TOKEN = new RegExp(`${API_TOKEN_PREFIX}[0-9a-f]{64}`, 'g');

/** Andon's own credentials, and whatever secretlint recognises as someone else's. */
export class Secrets {
  private readonly known: Set<string>;
  private readonly marks = new Map<string, Mark>();
  private catchUp?: () => Promise<unknown>;

  constructor(known: readonly string[]) {
    this.known = new Set(known);
  }

  /** Adds credentials that were stored after the start. None is forgotten, as a replaced one may still work. */
  learn(values: readonly string[], marks: readonly Mark[] = []): void {
    for (const value of values) this.known.add(value);
    for (const mark of marks) this.marks.set(mark.digest, mark);
  }

  /** `catchUp` runs before `find` and `clear`, and may call `learn`. */
  follow(catchUp: () => Promise<unknown>): void {
    this.catchUp = catchUp;
  }

  /** For prompts and tool results, where hiding a likeness would hide code from its reviewer. */
  readonly clearKnown = (text: string): string => clearing(this.ownIn(text))(text).replace(API_TOKEN, REMOVED);

  async find(text: string): Promise<Sighting[]> {
    await this.catchUp?.();
    return this.sightings(text);
  }

  /** For whatever is stored. */
  async clear(text: string): Promise<string> {
    await this.catchUp?.();
    // secretlint counts from after a byte-order mark.
    const rest = this.clearKnown(text).replace(/^\uFEFF+/, '');
    const parts: string[] = [];
    let from = 0;
    for (const { start, end } of (await this.sightings(rest)).sort((a, b) => a.start - b.start)) {
      if (start >= from) parts.push(rest.slice(from, start), REMOVED);
      from = Math.max(from, end);
    }
    return parts.join('') + rest.slice(from);
  }

  /** Longest first, since one may contain another. */
  private ownIn(text: string): string[] {
    const found = [
      ...[...this.known].filter((secret) => text.includes(secret)),
      ...[...this.marks.values()].flatMap((mark) => findMarked(text, mark) ?? []),
    ];
    return [...new Set(found)].sort((a, b) => b.length - a.length);
  }

  private async sightings(text: string): Promise<Sighting[]> {
    const source = { content: text, filePath: 'text.txt', ext: '.txt', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    const own = [
      ...this.ownIn(text).map((secret) => [text.indexOf(secret), secret] as const),
      ...[...text.matchAll(API_TOKEN)].map((match) => [match.index, match[0]] as const),
    ].map(([start, { length }]) => ({ kind: "a credential of Andon's", start, end: start + length }));
    const others = messages.map(({ messageId, range: [start, end] }) => ({ kind: messageId, start, end }));
    return [...own, ...others.filter(({ start, end }) => !SAMPLE_LOGIN.test(text.slice(start, end)))];
  }
}

import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { findByFingerprint, type Fingerprint } from './fingerprint';
import { joinSpans, removeSpans, type RemovalOptions, type Span } from './removal';
import { spellingsOf } from './spellings';

export interface SecretMatch extends Span {
  /** What it looks like, never the value. */
  kind: string;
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
  private readonly fingerprints = new Map<string, Fingerprint>();
  private catchUp?: () => Promise<unknown>;

  constructor(known: readonly string[]) {
    this.known = new Set(known.flatMap(spellingsOf));
  }

  /** Adds credentials that were stored after the start. None is forgotten, as a replaced one may still work. */
  learn(values: readonly string[], fingerprints: readonly Fingerprint[] = []): void {
    for (const value of values.flatMap(spellingsOf)) this.known.add(value);
    for (const print of fingerprints) this.fingerprints.set(print.digest, print);
  }

  /** `catchUp` runs before `find` and `clear`, and may call `learn`. */
  follow(catchUp: () => Promise<unknown>): void {
    this.catchUp = catchUp;
  }

  /** Where Andon's own credentials stand in a text, in order. */
  locateKnown(text: string): Span[] {
    const recognised = [...this.fingerprints.values()].flatMap((print) => findByFingerprint(text, print) ?? []);
    const spans = [...text.matchAll(API_TOKEN)].map(({ index, 0: token }) => ({
      start: index,
      end: index + token.length,
    }));
    for (const secret of [...this.known, ...recognised].filter(Boolean)) {
      for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length))
        spans.push({ start, end: start + secret.length });
    }
    return joinSpans(spans);
  }

  /** For prompts and tool results, where hiding a likeness would hide code from its reviewer. */
  readonly clearKnown = (text: string, options?: RemovalOptions): string =>
    removeSpans(text, this.locateKnown(text), options);

  async find(text: string): Promise<SecretMatch[]> {
    await this.catchUp?.();
    // secretlint counts from after a byte-order mark.
    const content = text.replace(/^\uFEFF/, ' ');
    const source = { content, filePath: 'text.txt', ext: '.txt', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    const own = this.locateKnown(text).map((span) => ({ kind: "a credential of Andon's", ...span }));
    const others = messages.map(({ messageId, range: [start, end] }) => ({ kind: messageId, start, end }));
    return [...own, ...others.filter(({ start, end }) => !SAMPLE_LOGIN.test(text.slice(start, end)))];
  }

  /** For whatever is stored. */
  async clear(text: string, options?: RemovalOptions): Promise<string> {
    const rest = text.replace(/^\uFEFF+/, '');
    return removeSpans(rest, await this.find(rest), options);
  }
}

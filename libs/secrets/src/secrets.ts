import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { clearing, REMOVED } from './known-secrets';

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

/** Andon's own credentials, and whatever secretlint recognises as someone else's. */
export class Secrets {
  /** For prompts and tool results, where hiding a likeness would hide code from its reviewer. */
  readonly clearKnown: (text: string) => string;

  constructor(private readonly known: readonly string[]) {
    this.clearKnown = clearing(known);
  }

  async find(text: string): Promise<Sighting[]> {
    const source = { content: text, filePath: 'text.txt', ext: '.txt', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    const own = this.known
      .filter((secret) => text.includes(secret))
      .map((secret) => ({
        kind: "a credential of Andon's",
        start: text.indexOf(secret),
        end: text.indexOf(secret) + secret.length,
      }));
    const others = messages.map(({ messageId, range: [start, end] }) => ({ kind: messageId, start, end }));
    return [...own, ...others.filter(({ start, end }) => !SAMPLE_LOGIN.test(text.slice(start, end)))];
  }

  /** For whatever is stored. */
  async clear(text: string): Promise<string> {
    // secretlint counts from after a byte-order mark.
    const rest = this.clearKnown(text).replace(/^\uFEFF+/, '');
    const parts: string[] = [];
    let from = 0;
    for (const { start, end } of (await this.find(rest)).sort((a, b) => a.start - b.start)) {
      if (start >= from) parts.push(rest.slice(from, start), REMOVED);
      from = Math.max(from, end);
    }
    return parts.join('') + rest.slice(from);
  }
}

import type { Issue, Sighting } from '@andon/forge';
import { Injectable } from '@nestjs/common';
import { createHash } from 'node:crypto';
import { hasLabel, mentions } from './conversations';
import { Marks } from './marks';
import type { Hosted } from './projects';
import { keyOfIssue } from './tickets';
import type { Seen } from './unseen-text';

const PARTS = ['title', 'body'] as const;

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');
const prefixOf = ({ repository }: Hosted, number: number): string => `${keyOfIssue(repository, number)} seen `;

/** Remembers, from signed deliveries, which text people had before them when they asked for a run or edited an issue. */
@Injectable()
export class Sightings {
  constructor(private readonly marks: Marks) {}

  async note(hosted: Hosted, number: number, sighting: Sighting): Promise<void> {
    const { login, seen, comment, isEdit } = sighting;
    const { label, mention } = hosted.project;
    const asks = comment === undefined ? hasLabel(sighting, label) : mentions(comment, mention);
    if (!asks && !isEdit) return;
    for (const part of PARTS) {
      const text = seen[part];
      if (text === undefined) continue;
      const value = JSON.stringify({ login, part, isEdit, digest: digestOf(text) });
      await this.marks.set(prefixOf(hosted, number) + value, value);
    }
  }

  async of(hosted: Hosted, issue: Issue): Promise<Seen[]> {
    return (await this.marks.under(prefixOf(hosted, issue.number))).map((value) => {
      const { digest, ...seen } = JSON.parse(value) as Omit<Seen, 'isCurrent'> & { digest: string };
      return { ...seen, isCurrent: digest === digestOf(issue[seen.part]) };
    });
  }

  /** Once a request is dealt with, so that they say nothing about the next, whose delivery may be lost. */
  forget(hosted: Hosted, number: number): Promise<void> {
    return this.marks.forget(prefixOf(hosted, number));
  }
}

import type { Issue, Sighting } from '@andon/forge';
import { BookmarkRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { createHash } from 'node:crypto';
import { hasLabel, mentions } from './conversations';
import type { Hosted } from './projects';
import { keyOfIssue } from './tickets';
import type { Asked, Seen } from './unseen-text';

const PARTS = ['title', 'body'] as const;

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');
const prefixOf = ({ repository }: Hosted, number: number): string => `${keyOfIssue(repository, number)} seen `;
const readKeyOf = ({ repository }: Hosted, number: number): string => `${keyOfIssue(repository, number)} read`;

/** Remembers which text an issue had: when Andon last read it, and when people asked for a run or edited it. */
@Injectable()
export class Sightings {
  constructor(private readonly bookmarks: BookmarkRepository) {}

  async note(hosted: Hosted, number: number, sighting: Sighting): Promise<void> {
    const { login, seen, comment, isEdit } = sighting;
    const { label, mention } = hosted.project;
    const asks = comment === undefined ? hasLabel(sighting, label) : mentions(comment, mention);
    if (!asks && !isEdit) return;
    for (const part of PARTS) {
      const text = seen[part];
      if (text === undefined) continue;
      const value = JSON.stringify({ login, part, isEdit, digest: digestOf(text) });
      await this.bookmarks.set(prefixOf(hosted, number) + value, value);
    }
  }

  /** Only for a body that is older than every label and mention that has yet to be dealt with. */
  noteRead(hosted: Hosted, { number, body }: Pick<Issue, 'number' | 'body'>): Promise<void> {
    return this.bookmarks.set(readKeyOf(hosted, number), digestOf(body));
  }

  async of(hosted: Hosted, issue: Issue): Promise<Pick<Asked, 'seen' | 'wasRead'>> {
    const seen = (await this.bookmarks.valuesUnder(prefixOf(hosted, issue.number))).map((value) => {
      const { digest, ...noted } = JSON.parse(value) as Omit<Seen, 'isCurrent'> & { digest: string };
      return { ...noted, isCurrent: digest === digestOf(issue[noted.part]) };
    });
    return { seen, wasRead: (await this.bookmarks.get(readKeyOf(hosted, issue.number))) === digestOf(issue.body) };
  }

  /** Once a request is dealt with, so that they say nothing about the next, whose delivery may be lost. */
  forget(hosted: Hosted, number: number): Promise<void> {
    return this.bookmarks.deleteUnder(prefixOf(hosted, number));
  }
}

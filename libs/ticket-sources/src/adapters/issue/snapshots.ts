import type { Issue, IssueSnapshot } from '@andon/forge';
import type { BookmarkRepository } from '@andon/store';
import { hash } from 'node:crypto';
import type { HostedRepository } from '../../repositories';
import type { Inbox } from '../../ticket-source';
import { hasLabel, keyOfIssue, mentions } from './triggers';
import type { RunAskedFor, Seen } from './unseen-text';

/** Remembers which text an issue had: when Andon last read it, and when people asked for a run or edited it. */
export class Snapshots {
  private readonly bookmarks: BookmarkRepository;
  private readonly key: string;

  constructor(
    inbox: Inbox,
    private readonly hosted: HostedRepository,
    number: number,
  ) {
    this.bookmarks = inbox.bookmarks;
    this.key = keyOfIssue(hosted.repository, number);
  }

  async note(snapshot: IssueSnapshot): Promise<void> {
    const { login, seen, comment, isEdit } = snapshot;
    const { label, mention } = this.hosted.project;
    const asks = comment === undefined ? hasLabel(snapshot, label) : mentions(comment, mention);
    if (!asks && !isEdit) return;
    for (const part of ['title', 'body'] as const) {
      if (seen[part] === undefined) continue;
      const value = JSON.stringify({ login, part, isEdit, digest: hash('sha256', seen[part]) });
      await this.bookmarks.set(`${this.key} seen ${value}`, value);
    }
  }

  /** Only for a body that is older than every label and mention that has yet to be dealt with. */
  noteRead(body: string): Promise<void> {
    return this.bookmarks.set(`${this.key} read`, hash('sha256', body));
  }

  async compareWith(issue: Issue): Promise<Pick<RunAskedFor, 'seen' | 'wasRead'>> {
    const seen = (await this.bookmarks.valuesUnder(`${this.key} seen `)).map((value) => {
      const { digest, ...noted } = JSON.parse(value) as Omit<Seen, 'isCurrent'> & { digest: string };
      return { ...noted, isCurrent: digest === hash('sha256', issue[noted.part]) };
    });
    return { seen, wasRead: (await this.bookmarks.get(`${this.key} read`)) === hash('sha256', issue.body) };
  }

  /** Once a request is dealt with, so that they say nothing about the next, whose delivery may be lost. */
  forget(): Promise<void> {
    return this.bookmarks.deleteUnder(`${this.key} seen `);
  }
}

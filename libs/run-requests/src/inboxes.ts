import { BookmarkRepository, TaskRepository, Texts, TicketRunRepository } from '@andon/store';
import type { Inbox } from '@andon/ticket-sources';
import { Injectable } from '@nestjs/common';
import { ConfigFile } from './config-file';

/** Gives ticket sources the store, and config.yaml as it is now. */
@Injectable()
export class Inboxes {
  constructor(
    private readonly bookmarks: BookmarkRepository,
    private readonly config: ConfigFile,
    private readonly tasks: TaskRepository,
    private readonly texts: Texts,
    private readonly ticketRuns: TicketRunRepository,
  ) {}

  async open(): Promise<Inbox> {
    const { bookmarks, tasks, texts, ticketRuns } = this;
    return { config: await this.config.read(), bookmarks, tasks, texts, ticketRuns };
  }
}

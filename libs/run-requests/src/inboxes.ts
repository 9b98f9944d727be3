import { BookmarkRepository, Database, TaskRepository, Texts, TicketRunRepository } from '@andon/store';
import type { Inbox } from '@andon/ticket-sources';
import { Injectable } from '@nestjs/common';
import { ConfigFile } from './config-file';

/** Gives ticket sources the store, and config.yaml as it is now. */
@Injectable()
export class Inboxes {
  constructor(
    private readonly config: ConfigFile,
    private readonly database: Database,
    private readonly texts: Texts,
  ) {}

  async open(): Promise<Inbox> {
    const { database, texts } = this;
    const [bookmarks, tasks] = [new BookmarkRepository(database), new TaskRepository(database)];
    return { config: await this.config.read(), bookmarks, tasks, texts, ticketRuns: new TicketRunRepository(database) };
  }
}

import {
  auditDownloadQuerySchema,
  auditPageQuerySchema,
  auditPageSchema,
  sqlReaderSchema,
  type AuditPage,
  type SqlReader,
} from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { Database } from '@andon/store';
import { Controller, Get, HttpCode, Inject, Post, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { z } from 'zod';
import { OPTIONS, type ApiOptions } from '../options';
import { Actor, Route } from '../route';
import { CSV_HEADER, csvOf } from './csv';
import { sendFile } from './download';
import { EventSearch, viewOf } from './event-search';
import { lineOf } from './log-cursor';
import { issueReader } from './sql-reader';

@Controller('api/audit')
export class QueryController {
  constructor(
    private readonly database: Database,
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly recorder: Recorder,
  ) {}

  @Get('events')
  @Route({ tier: 'viewer', summary: 'Search the log, newest first', reply: auditPageSchema })
  async page(
    @Query({ schema: auditPageQuerySchema }) { limit, cursor, ...filter }: z.infer<typeof auditPageQuerySchema>,
  ): Promise<AuditPage> {
    return (await EventSearch.of(this.database, filter)).page(limit, cursor);
  }

  @Get('events/download')
  @Route({ tier: 'viewer', summary: 'Every match of a search, oldest first, as JSON Lines or CSV', reply: 'bytes' })
  async download(
    @Query({ schema: auditDownloadQuerySchema }) { format, last, ...filter }: z.infer<typeof auditDownloadQuerySchema>,
    @Res() response: Response,
  ): Promise<void> {
    const search = await EventSearch.of(this.database, filter);
    async function* content(): AsyncIterable<string> {
      if (format === 'csv') yield CSV_HEADER;
      for await (const rows of search.all(last)) {
        yield format === 'csv' ? csvOf(rows.map(viewOf)) : rows.map(lineOf).join('');
      }
    }
    await sendFile(response, 'andon-events', format, content());
  }

  @Post('sql-reader')
  @Route({ tier: 'admin', summary: 'Give the read-only SQL role a new password', reply: sqlReaderSchema })
  @HttpCode(200)
  reader(@Actor() actor: string): Promise<SqlReader> {
    return issueReader(this.database, this.options.databaseUrl, (role) =>
      this.recorder.record({ stream: 'audit', type: 'sql_reader.issued', actor, data: { role } }),
    );
  }
}

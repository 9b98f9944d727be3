import { lineOf } from '@andon/audit';
import {
  auditDownloadQuerySchema,
  auditPageQuerySchema,
  auditPageSchema,
  sqlReaderSchema,
  type AuditPage,
  type SqlReader,
} from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { SERVICE_OPTIONS } from '@andon/service';
import { Database, EventSearchRepository, issueSqlReader, viewOf } from '@andon/store';
import { Controller, Get, HttpCode, Inject, Post, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { z } from 'zod';
import { ApiError } from '../http/api-error';
import { Actor, Route } from '../http/route';
import type { ApiOptions } from '../options';
import { CSV_HEADER, csvOf } from './csv';
import { sendFile } from './download';

@Controller('api/audit')
export class QueryController {
  constructor(
    private readonly database: Database,
    @Inject(SERVICE_OPTIONS) private readonly options: ApiOptions,
    private readonly recorder: Recorder,
    private readonly search: EventSearchRepository,
  ) {}

  @Get('events')
  @Route({ tier: 'viewer', summary: 'Search the log, newest first', reply: auditPageSchema })
  async page(
    @Query({ schema: auditPageQuerySchema }) { limit, cursor, ...filter }: z.infer<typeof auditPageQuerySchema>,
  ): Promise<AuditPage> {
    const rows = await this.search.page(filter, limit + 1, cursor);
    const next = rows.length > limit ? String(rows[limit - 1]?.position) : null;
    return { events: rows.slice(0, limit).map(viewOf), next };
  }

  @Get('events/download')
  @Route({ tier: 'viewer', summary: 'Every match of a search, oldest first, as JSON Lines or CSV', reply: 'bytes' })
  async download(
    @Query({ schema: auditDownloadQuerySchema }) { format, last, ...filter }: z.infer<typeof auditDownloadQuerySchema>,
    @Res() response: Response,
  ): Promise<void> {
    const batches = this.search.all(filter, last);
    async function* content(): AsyncIterable<string> {
      if (format === 'csv') yield CSV_HEADER;
      for await (const rows of batches) {
        yield format === 'csv' ? csvOf(rows.map(viewOf)) : rows.map(lineOf).join('');
      }
    }
    await sendFile(response, 'andon-events', format, content());
  }

  @Post('sql-reader')
  @Route({ tier: 'admin', summary: 'Give the read-only SQL role a new password', reply: sqlReaderSchema })
  @HttpCode(200)
  async reader(@Actor() actor: string): Promise<SqlReader> {
    const reader = await issueSqlReader(this.database, this.options.databaseUrl, (role) =>
      this.recorder.record({ type: 'sql_reader.issued', actor, data: { role } }),
    );
    if (reader) return reader;
    throw new ApiError(422, 'bad_configuration', "Andon's database user may not manage roles. Grant it CREATEROLE.");
  }
}

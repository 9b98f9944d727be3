import { findDefinition, listLibraries } from '@andon/library';
import * as http from '@andon/protocol';
import { Libraries, Runs } from '@andon/run-requests';
import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import type { z } from 'zod';
import { ApiError } from '../http/api-error';
import { Actor, Route } from '../http/route';
import { IntakeClient } from '../intake/intake-client';
import { LibraryEditor } from './library-editor';
import { explanationOfRun } from './run-explanation';

const pathQuerySchema = http.definitionQuerySchema.pick({ path: true });

@Controller('api/library')
export class LibraryController {
  constructor(
    private readonly editor: LibraryEditor,
    private readonly libraries: Libraries,
    private readonly intake: IntakeClient,
    private readonly runs: Runs,
  ) {}

  @Get()
  @Route({ tier: 'viewer', summary: 'The installed libraries and their definitions', reply: http.libraryViewSchema })
  async list(): Promise<http.LibraryView> {
    const { layers, stored } = await this.libraries.installed();
    return listLibraries(layers, stored);
  }

  @Get('definition')
  @Route({ tier: 'viewer', summary: 'One definition', reply: http.definitionViewSchema })
  async read(
    @Query({ schema: http.definitionQuerySchema }) query: z.infer<typeof http.definitionQuerySchema>,
  ): Promise<http.DefinitionView> {
    const { layers, stored } = await this.libraries.installed();
    const found = findDefinition(layers, stored, query);
    if (!found)
      throw new ApiError(
        404,
        'not_found',
        'There is no definition at that path. `andon library list` shows the paths.',
      );
    return found;
  }

  @Post('check')
  @Route({ tier: 'admin', summary: 'Validate a definition without saving it', reply: http.definitionCheckSchema })
  @HttpCode(200)
  async check(
    @Body({ schema: http.saveDefinitionSchema }) request: http.SaveDefinition,
  ): Promise<http.DefinitionCheck> {
    return { problems: await this.editor.check(request) };
  }

  @Put('definition')
  @Route({ tier: 'admin', summary: 'Validate and save a definition', reply: http.definitionViewSchema })
  async save(
    @Body({ schema: http.saveDefinitionSchema }) request: http.SaveDefinition,
    @Actor() actor: string,
  ): Promise<http.DefinitionView> {
    await this.editor.save(request, actor);
    return this.read({ path: request.path });
  }

  @Delete('definition')
  @Route({ tier: 'admin', summary: 'Drop the saved version of a definition', reply: http.libraryViewSchema })
  async reset(
    @Query({ schema: pathQuerySchema }) query: { path: string },
    @Actor() actor: string,
  ): Promise<http.LibraryView> {
    await this.editor.reset(query.path, actor);
    return this.list();
  }

  @Post('imports')
  @Route({ tier: 'admin', summary: 'Import a library or a Warp factory', reply: http.importReportSchema })
  @HttpCode(200)
  import(
    @Body({ schema: http.importRequestSchema }) request: z.infer<typeof http.importRequestSchema>,
    @Actor() actor: string,
  ): Promise<http.ImportReport> {
    return this.editor.import(request, actor);
  }

  @Delete('imports/:name')
  @Route({ tier: 'admin', summary: 'Remove an imported library', reply: http.libraryViewSchema })
  async remove(@Param('name') name: string, @Actor() actor: string): Promise<http.LibraryView> {
    await this.editor.remove(name, actor);
    return this.list();
  }

  @Post('explain')
  @Route({
    tier: 'operator',
    summary: 'What a run on an uploaded base would use, and why',
    reply: http.explanationSchema,
  })
  @HttpCode(200)
  explain(@Body({ schema: http.explainRequestSchema }) body: http.ExplainRequest): Promise<http.Explanation> {
    return this.intake.call('explain', body);
  }

  @Get('explain/:run')
  @Route({ tier: 'viewer', summary: 'What a run used, and why', reply: http.explanationSchema })
  async explainRun(@Param('run') id: string): Promise<http.Explanation> {
    return explanationOfRun(await this.runs.find(id));
  }
}

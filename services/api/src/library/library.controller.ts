import { homeOf } from '@andon/home';
import { findDefinition, listLibraries, loadConfig } from '@andon/library';
import * as http from '@andon/protocol';
import { Libraries, valid } from '@andon/run-requests';
import { parseProjectFile } from '@andon/settings';
import { Database } from '@andon/store';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';
import type { z } from 'zod';
import { StoredCredentials } from '../access/stored-credentials';
import { ApiError } from '../api-error';
import { reasonOf, Staffing } from '../intake/staffing';
import { OPTIONS, type ApiOptions } from '../options';
import { Actor, Route } from '../route';
import { LibraryEditor } from './editor';
import { explanationOfRun } from './run-explanation';

const pathQuerySchema = http.definitionQuerySchema.pick({ path: true });

@Controller('api/library')
export class LibraryController {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly credentials: StoredCredentials,
    private readonly database: Database,
    private readonly editor: LibraryEditor,
    private readonly libraries: Libraries,
    private readonly staffing: Staffing,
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
    @Body({ schema: http.saveDefinitionSchema }) request: z.infer<typeof http.saveDefinitionSchema>,
  ): Promise<http.DefinitionCheck> {
    return { problems: await this.editor.check(request) };
  }

  @Put('definition')
  @Route({ tier: 'admin', summary: 'Validate and save a definition', reply: http.definitionViewSchema })
  async save(
    @Body({ schema: http.saveDefinitionSchema }) request: z.infer<typeof http.saveDefinitionSchema>,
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
  async explain(
    @Body({ schema: http.explainRequestSchema }) body: z.infer<typeof http.explainRequestSchema>,
  ): Promise<http.Explanation> {
    const { projectFile: file = { name: 'andon.yaml', text: '' }, ...request } = body;
    const config = valid(await loadConfig(homeOf(this.options.env)));
    const wishes = { ...request, projectFile: valid(parseProjectFile(file)) };
    const { match, executor, agents } = await this.staffing.staff(wishes, config, await this.credentials.environment());
    const [refusal = null] = [executor, ...agents.map(({ placement }) => placement)].flatMap((each) =>
      each.ok ? [] : each.message,
    );
    return {
      ...match,
      refusal,
      agents: agents.map((staffed) => {
        const { node, agent, placement } = staffed;
        return {
          ...{ node, role: agent.agentType, name: agent.name, library: agent.library, reason: reasonOf(staffed) },
          executor: placement.ok && executor.ok ? placement.executor : null,
          model: placement.ok ? placement.model : agent.model,
          effort: agent.effort ?? null,
          skills: agent.skills.map(({ name }) => name),
        };
      }),
    };
  }

  @Get('explain/:run')
  @Route({ tier: 'viewer', summary: 'What a run used, and why', reply: http.explanationSchema })
  explainRun(@Param('run') id: string): Promise<http.Explanation> {
    return explanationOfRun(this.database, id);
  }
}

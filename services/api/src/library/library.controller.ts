import { homeOf } from '@andon/home';
import { findDefinition, listLibraries, loadConfig } from '@andon/library';
import * as http from '@andon/protocol';
import { Libraries, parseRequest, valid } from '@andon/run-requests';
import { parseProjectFile } from '@andon/settings';
import { Database } from '@andon/store';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';
import { StoredCredentials } from '../access/stored-credentials';
import { ApiError } from '../api-error';
import { OPTIONS, type ApiOptions } from '../options';
import { Actor, Route } from '../route';
import { LibraryEditor } from './editor';
import { explanationOfRun } from './run-explanation';
import { reasonOf, Staffing } from '../intake/staffing';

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
  @Route({
    tier: 'viewer',
    summary: 'One definition',
    query: http.definitionQuerySchema,
    reply: http.definitionViewSchema,
  })
  async read(@Query() query: unknown): Promise<http.DefinitionView> {
    const { layers, stored } = await this.libraries.installed();
    const found = findDefinition(layers, stored, parseRequest(http.definitionQuerySchema, query));
    if (!found)
      throw new ApiError(
        404,
        'not_found',
        'There is no definition at that path. `andon library list` shows the paths.',
      );
    return found;
  }

  @Post('check')
  @Route({
    tier: 'admin',
    summary: 'Validate a definition without saving it',
    body: http.saveDefinitionSchema,
    reply: http.definitionCheckSchema,
  })
  @HttpCode(200)
  async check(@Body() body: unknown): Promise<http.DefinitionCheck> {
    return { problems: await this.editor.check(parseRequest(http.saveDefinitionSchema, body)) };
  }

  @Put('definition')
  @Route({
    tier: 'admin',
    summary: 'Validate and save a definition',
    body: http.saveDefinitionSchema,
    reply: http.definitionViewSchema,
  })
  async save(@Body() body: unknown, @Actor() actor: string): Promise<http.DefinitionView> {
    const request = parseRequest(http.saveDefinitionSchema, body);
    await this.editor.save(request, actor);
    return this.read({ path: request.path });
  }

  @Delete('definition')
  @Route({
    tier: 'admin',
    summary: 'Drop the saved version of a definition',
    query: pathQuerySchema,
    reply: http.libraryViewSchema,
  })
  async reset(@Query() query: unknown, @Actor() actor: string): Promise<http.LibraryView> {
    await this.editor.reset(parseRequest(pathQuerySchema, query).path, actor);
    return this.list();
  }

  @Post('imports')
  @Route({
    tier: 'admin',
    summary: 'Import a library or a Warp factory',
    body: http.importRequestSchema,
    reply: http.importReportSchema,
  })
  @HttpCode(200)
  import(@Body() body: unknown, @Actor() actor: string): Promise<http.ImportReport> {
    return this.editor.import(parseRequest(http.importRequestSchema, body), actor);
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
    body: http.explainRequestSchema,
    reply: http.explanationSchema,
  })
  @HttpCode(200)
  async explain(@Body() body: unknown): Promise<http.Explanation> {
    const { projectFile: file = { name: 'andon.yaml', text: '' }, ...request } = parseRequest(
      http.explainRequestSchema,
      body,
    );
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

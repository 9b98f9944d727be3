import { actorNameSchema, sessionIdSchema, sessionViewSchema, type SessionView } from '@andon/protocol';
import { parseRequest } from '@andon/run-requests';
import { Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../api-error';
import { Actor, Route } from '../route';
import { SessionEndings } from './session-endings';
import { Sessions } from './sessions';

const ofActorSchema = z.object({ actor: actorNameSchema });
const listQuerySchema = ofActorSchema.partial();
const listSchema = z.array(sessionViewSchema);

const unknownSession = (cause: string): ApiError =>
  new ApiError(404, 'unknown_session', `${cause} \`andon session list\` shows them.`);

@Controller('api/sessions')
export class SessionsController {
  constructor(
    private readonly endings: SessionEndings,
    private readonly sessions: Sessions,
  ) {}

  @Get()
  @Route({ tier: 'admin', summary: 'List who is signed in, newest first', query: listQuerySchema, reply: listSchema })
  list(@Query() query: unknown): Promise<SessionView[]> {
    return this.sessions.list(parseRequest(listQuerySchema, query).actor);
  }

  @Delete()
  @Route({ tier: 'admin', summary: "End all of an actor's sessions", query: ofActorSchema, reply: listSchema })
  async endAll(@Query() query: unknown, @Actor() by: string): Promise<SessionView[]> {
    const { actor } = parseRequest(ofActorSchema, query);
    const ended = await this.endings.endAllOf(actor, { by, reason: 'ended_by_admin' });
    if (ended.length === 0) throw unknownSession(`${actor} has no session.`);
    return ended;
  }

  @Delete(':id')
  @Route({ tier: 'admin', summary: 'End a session', reply: sessionViewSchema })
  async end(@Param() path: unknown, @Actor() by: string): Promise<SessionView> {
    const { id } = parseRequest(z.object({ id: sessionIdSchema }), path);
    const [ended] = await this.endings.endOne(id, { by, reason: 'ended_by_admin' });
    if (!ended) throw unknownSession(`No session has the id ${id}.`);
    return ended;
  }
}

import { actorNameSchema, sessionIdSchema, sessionViewSchema, type SessionView } from '@andon/protocol';
import { Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../http/api-error';
import { Actor, Route } from '../http/route';
import { Sessions } from './sessions';

const ofActorSchema = z.object({ actor: actorNameSchema });
const listQuerySchema = ofActorSchema.partial();
const listSchema = z.array(sessionViewSchema);

const unknownSession = (cause: string): ApiError =>
  new ApiError(404, 'unknown_session', `${cause} \`andon session list\` shows them.`);

@Controller('api/sessions')
export class SessionsController {
  constructor(private readonly sessions: Sessions) {}

  @Get()
  @Route({ tier: 'admin', summary: 'List who is signed in, newest first', reply: listSchema })
  list(@Query({ schema: listQuerySchema }) query: { actor?: string }): Promise<SessionView[]> {
    return this.sessions.list(query.actor);
  }

  @Delete()
  @Route({ tier: 'admin', summary: "End all of an actor's sessions", reply: listSchema })
  async endAll(
    @Query({ schema: ofActorSchema }) { actor }: { actor: string },
    @Actor() by: string,
  ): Promise<SessionView[]> {
    const ended = await this.sessions.endAll({ actor }, { by, reason: 'ended_by_admin' });
    if (ended.length === 0) throw unknownSession(`${actor} has no session.`);
    return ended;
  }

  @Delete(':id')
  @Route({ tier: 'admin', summary: 'End a session', reply: sessionViewSchema })
  async end(
    @Param({ schema: z.object({ id: sessionIdSchema }) }) { id }: { id: string },
    @Actor() by: string,
  ): Promise<SessionView> {
    const [ended] = await this.sessions.endOne(id, { by, reason: 'ended_by_admin' });
    if (!ended) throw unknownSession(`No session has the id ${id}.`);
    return ended;
  }
}

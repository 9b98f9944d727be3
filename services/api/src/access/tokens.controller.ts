import {
  actorNameSchema,
  newTokenSchema,
  tokenRequestSchema,
  tokenViewSchema,
  type NewToken,
  type TokenRequest,
  type TokenView,
} from '@andon/protocol';
import { Body, Controller, Delete, Get, Param, Post, Query, Req } from '@nestjs/common';
import type { Request } from 'express';
import { z } from 'zod';
import { Actor, Route } from '../route';
import { signedIn } from './caller';
import { Tokens } from './tokens';

const ofCreatorSchema = z.object({ createdBy: actorNameSchema });
const listQuerySchema = ofCreatorSchema.partial();
const pathSchema = tokenRequestSchema.pick({ name: true });
const listSchema = z.array(tokenViewSchema);

@Controller('api/tokens')
export class TokensController {
  constructor(private readonly tokens: Tokens) {}

  @Get()
  @Route({ tier: 'admin', summary: 'List API tokens', reply: listSchema })
  list(@Query({ schema: listQuerySchema }) query: { createdBy?: string }): Promise<TokenView[]> {
    return this.tokens.list(query.createdBy);
  }

  @Post()
  @Route({ tier: 'admin', summary: 'Create an API token', reply: newTokenSchema })
  create(@Body({ schema: tokenRequestSchema }) body: TokenRequest, @Req() request: Request): Promise<NewToken> {
    return this.tokens.create(body, signedIn(request));
  }

  @Delete()
  @Route({ tier: 'admin', summary: 'Revoke every token that comes from an actor', reply: listSchema })
  revokeAll(
    @Query({ schema: ofCreatorSchema }) query: { createdBy: string },
    @Actor() actor: string,
  ): Promise<TokenView[]> {
    return this.tokens.revokeAllOf(query.createdBy, actor);
  }

  @Delete(':name')
  @Route({ tier: 'admin', summary: 'Revoke an API token, and end its sessions', reply: tokenViewSchema })
  revoke(@Param({ schema: pathSchema }) path: { name: string }, @Actor() actor: string): Promise<TokenView> {
    return this.tokens.revoke(path.name, actor);
  }
}

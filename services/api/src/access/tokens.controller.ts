import {
  actorNameSchema,
  newTokenSchema,
  tokenRequestSchema,
  tokenViewSchema,
  type NewToken,
  type TokenView,
} from '@andon/protocol';
import { parseRequest } from '@andon/run-requests';
import { Body, Controller, Delete, Get, Param, Post, Query, Req } from '@nestjs/common';
import type { Request } from 'express';
import { z } from 'zod';
import { Actor, Route } from '../route';
import { signedIn } from './caller';
import { Tokens } from './tokens';

const ofCreatorSchema = z.object({ createdBy: actorNameSchema });
const listQuerySchema = ofCreatorSchema.partial();
const listSchema = z.array(tokenViewSchema);

@Controller('api/tokens')
export class TokensController {
  constructor(private readonly tokens: Tokens) {}

  @Get()
  @Route({ tier: 'admin', summary: 'List API tokens', query: listQuerySchema, reply: listSchema })
  list(@Query() query: unknown): Promise<TokenView[]> {
    return this.tokens.list(parseRequest(listQuerySchema, query).createdBy);
  }

  @Post()
  @Route({ tier: 'admin', summary: 'Create an API token', body: tokenRequestSchema, reply: newTokenSchema })
  create(@Body() body: unknown, @Req() request: Request): Promise<NewToken> {
    return this.tokens.create(parseRequest(tokenRequestSchema, body), signedIn(request));
  }

  @Delete()
  @Route({
    tier: 'admin',
    summary: 'Revoke every token that comes from an actor',
    query: ofCreatorSchema,
    reply: listSchema,
  })
  revokeAll(@Query() query: unknown, @Actor() actor: string): Promise<TokenView[]> {
    return this.tokens.revokeAllOf(parseRequest(ofCreatorSchema, query).createdBy, actor);
  }

  @Delete(':name')
  @Route({ tier: 'admin', summary: 'Revoke an API token, and end its sessions', reply: tokenViewSchema })
  revoke(@Param() path: unknown, @Actor() actor: string): Promise<TokenView> {
    return this.tokens.revoke(parseRequest(tokenRequestSchema.pick({ name: true }), path).name, actor);
  }
}

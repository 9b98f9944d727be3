import { newTokenSchema, tokenRequestSchema, tokenViewSchema, type NewToken, type TokenView } from '@andon/protocol';
import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { parseRequest } from '../api-error';
import { Actor, Route } from '../route';
import { Tokens } from './tokens';

@Controller('api/tokens')
export class TokensController {
  constructor(private readonly tokens: Tokens) {}

  @Get()
  @Route({ tier: 'admin', summary: 'List API tokens', reply: z.array(tokenViewSchema) })
  list(): Promise<TokenView[]> {
    return this.tokens.list();
  }

  @Post()
  @Route({ tier: 'admin', summary: 'Create an API token', body: tokenRequestSchema, reply: newTokenSchema })
  create(@Body() body: unknown, @Actor() actor: string): Promise<NewToken> {
    return this.tokens.create(parseRequest(tokenRequestSchema, body), actor);
  }

  @Delete(':name')
  @Route({ tier: 'admin', summary: 'Revoke an API token, and end its sessions', reply: tokenViewSchema })
  revoke(@Param() path: unknown, @Actor() actor: string): Promise<TokenView> {
    return this.tokens.revoke(parseRequest(tokenRequestSchema.pick({ name: true }), path).name, actor);
  }
}

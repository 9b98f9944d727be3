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
import { ApiError } from '../http/api-error';
import { Actor, Route } from '../http/route';
import { signedIn } from './caller';
import { Tokens } from './tokens';

const ofCreatorSchema = z.object({ createdBy: actorNameSchema });
const listQuerySchema = ofCreatorSchema.partial();
const listSchema = z.array(tokenViewSchema);

const unknownToken = (message: string): ApiError => new ApiError(404, 'unknown_token', message);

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
  async revokeAll(
    @Query({ schema: ofCreatorSchema }) { createdBy }: { createdBy: string },
    @Actor() actor: string,
  ): Promise<TokenView[]> {
    const revoked = await this.tokens.revoke({ creator: createdBy }, actor);
    if (revoked.length > 0) return revoked;
    throw unknownToken(`No token comes from ${createdBy}. \`andon token list\` shows who made each.`);
  }

  @Delete(':name')
  @Route({ tier: 'admin', summary: 'Revoke an API token, and end its sessions', reply: tokenViewSchema })
  async revoke(
    @Param({ schema: tokenRequestSchema.pick({ name: true }) }) { name }: { name: string },
    @Actor() actor: string,
  ): Promise<TokenView> {
    const [revoked] = await this.tokens.revoke({ name }, actor);
    if (revoked) return revoked;
    throw unknownToken(`No token is named "${name}". \`andon token list\` shows them.`);
  }
}

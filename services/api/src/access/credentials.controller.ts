import { credentialRequestSchema, credentialViewSchema, type CredentialView } from '@andon/protocol';
import { Body, Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { z } from 'zod';
import { Actor, Route } from '../http/route';
import { StoredCredentials } from './stored-credentials';

@Controller('api/credentials')
export class CredentialsController {
  constructor(private readonly credentials: StoredCredentials) {}

  @Get()
  @Route({ tier: 'admin', summary: 'Which credentials are set, without values', reply: z.array(credentialViewSchema) })
  list(): Promise<CredentialView[]> {
    return this.credentials.list();
  }

  @Put(':name')
  @Route({ tier: 'admin', summary: 'Store a credential', reply: credentialViewSchema })
  store(
    @Param('name') name: string,
    @Body({ schema: credentialRequestSchema }) body: { value: string },
    @Actor() actor: string,
  ): Promise<CredentialView> {
    return this.credentials.store(name, body.value, actor);
  }

  @Delete(':name')
  @Route({ tier: 'admin', summary: 'Remove a stored credential', reply: credentialViewSchema })
  remove(@Param('name') name: string, @Actor() actor: string): Promise<CredentialView> {
    return this.credentials.remove(name, actor);
  }
}

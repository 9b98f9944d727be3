import {
  ApiTokenRepository,
  CredentialRepository,
  InstallationEntity,
  InstallationRepository,
  SessionRepository,
  SignInLinkRepository,
} from '@andon/store';
import { Module } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AccessSettings } from './access-settings';
import { AuthGuard } from './auth.guard';
import { Authenticator } from './authenticator';
import { CredentialsController } from './credentials.controller';
import { CredentialsListener } from './credentials.listener';
import { DeclaredRoutes } from './declared-routes';
import { Oidc } from './oidc';
import { RevocationInterceptor } from './revocation.interceptor';
import { RoleChecks } from './role-checks';
import { SessionCookies } from './session-cookies';
import { SessionSweeper } from './session-sweeper';
import { Sessions } from './sessions';
import { SessionsController } from './sessions.controller';
import { SignInController } from './sign-in.controller';
import { StoredCredentials } from './stored-credentials';
import { Tokens } from './tokens';
import { TokensController } from './tokens.controller';

@Module({
  controllers: [CredentialsController, SessionsController, SignInController, TokensController],
  providers: [
    AccessSettings,
    AuthGuard,
    Authenticator,
    CredentialsListener,
    DeclaredRoutes,
    Oidc,
    RoleChecks,
    SessionCookies,
    Sessions,
    SessionSweeper,
    StoredCredentials,
    Tokens,

    ApiTokenRepository,
    CredentialRepository,
    InstallationRepository,
    SessionRepository,
    SignInLinkRepository,
    {
      provide: InstallationEntity,
      inject: [InstallationRepository],
      useFactory: (repository: InstallationRepository) => repository.read(),
    },
    { provide: APP_GUARD, useExisting: AuthGuard },
    { provide: APP_INTERCEPTOR, useClass: RevocationInterceptor },
  ],
  exports: [AccessSettings, Authenticator, DeclaredRoutes, SessionCookies, StoredCredentials],
})
export class AccessModule {}

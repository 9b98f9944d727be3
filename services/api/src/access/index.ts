import { APP_INTERCEPTOR } from '@nestjs/core';
import type { Feature } from '../feature';
import { AccessSettings } from './access-settings';
import { CallerWatch } from './caller-watch';
import { Callers } from './callers';
import { CredentialDesk } from './credential-desk';
import { CredentialsController } from './credentials.controller';
import { DeclaredRoutes } from './declared-routes';
import { FrontDoor } from './front-door';
import { installationProvider } from './installation';
import { Oidc } from './oidc';
import { RoleChecks } from './role-checks';
import { SessionCookies } from './session-cookies';
import { SessionEndings } from './session-endings';
import { SessionSweeper } from './session-sweeper';
import { Sessions } from './sessions';
import { SessionsController } from './sessions.controller';
import { SignInLinks } from './sign-in-links';
import { SignInController } from './sign-in.controller';
import { StoredCredentials } from './stored-credentials';
import { Tokens } from './tokens';
import { TokensController } from './tokens.controller';

export const accessFeature: Feature = {
  controllers: [CredentialsController, SessionsController, SignInController, TokensController],
  providers: [
    AccessSettings,
    Callers,
    CredentialDesk,
    DeclaredRoutes,
    FrontDoor,
    installationProvider,
    Oidc,
    RoleChecks,
    SessionCookies,
    SessionEndings,
    Sessions,
    SessionSweeper,
    SignInLinks,
    StoredCredentials,
    Tokens,
    { provide: APP_INTERCEPTOR, useClass: CallerWatch },
  ],
  mount: (app) => app.get(FrontDoor).mount(app),
};

import type { Feature } from '../feature';
import { AccessSettings } from './access-settings';
import { Callers } from './callers';
import { CredentialDesk } from './credential-desk';
import { CredentialsController } from './credentials.controller';
import { DeclaredRoutes } from './declared-routes';
import { FrontDoor } from './front-door';
import { installationProvider } from './installation';
import { Oidc } from './oidc';
import { SessionCookies } from './session-cookies';
import { Sessions } from './sessions';
import { SignInController } from './sign-in.controller';
import { StoredCredentials } from './stored-credentials';
import { Tokens } from './tokens';
import { TokensController } from './tokens.controller';

export const accessFeature: Feature = {
  controllers: [CredentialsController, SignInController, TokensController],
  providers: [
    AccessSettings,
    Callers,
    CredentialDesk,
    DeclaredRoutes,
    FrontDoor,
    installationProvider,
    Oidc,
    SessionCookies,
    Sessions,
    StoredCredentials,
    Tokens,
  ],
  mount: (app) => app.get(FrontDoor).mount(app),
};

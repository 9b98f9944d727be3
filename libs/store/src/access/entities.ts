import { ApiTokenEntity } from './api-token.entity';
import { CredentialEntity } from './credential.entity';
import { InstallationEntity } from './installation.entity';
import { SessionEntity } from './session.entity';
import { SignInLinkEntity } from './sign-in-link.entity';

export const ACCESS_ENTITIES = [ApiTokenEntity, CredentialEntity, InstallationEntity, SessionEntity, SignInLinkEntity];

import type { NewToken, TokenRequest, TokenView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { API_TOKEN_PREFIX } from '@andon/secrets';
import { ApiTokenRepository, type ApiTokenEntity, type Identity, type TokenFilter } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../http/api-error';
import { digestOf, randomSecret } from './bearer-secret';
import { unauthorized, type Caller } from './caller';

const viewOf = ({ name, role, createdBy, state, ...token }: ApiTokenEntity): TokenView => ({
  name,
  role,
  createdBy,
  creators: [...token.earlierCreators, createdBy],
  createdAt: token.createdAt.toISOString(),
  expiresAt: token.expiresAt.toISOString(),
  lastUsedAt: token.lastUsedAt?.toISOString() ?? null,
  state,
});

@Injectable()
export class Tokens {
  constructor(
    private readonly recorder: Recorder,
    private readonly repository: ApiTokenRepository,
  ) {}

  async list(creator?: string): Promise<TokenView[]> {
    return (await this.repository.list(creator)).map(viewOf);
  }

  /** Nobody learns the token until its event is committed. */
  async create({ name, role, days }: TokenRequest, { actor, grantor }: Identity): Promise<NewToken> {
    const token = API_TOKEN_PREFIX + randomSecret();
    const digest = digestOf(token);
    const parent = actor.startsWith('token:') ? grantor : undefined;
    const added = await this.repository.add({ name, digest, role, createdBy: actor }, days, parent);
    if (!added && parent && !(await this.repository.isActive(parent))) throw unauthorized();
    if (!added) throw new ApiError(409, 'name_taken', `A token is named "${name}". Revoke it, or choose another name.`);
    const view = viewOf(added);
    const data = { name, role, expiresAt: view.expiresAt };
    await this.recorder.record({ type: 'token.created', actor, data }).catch(async (error: unknown) => {
      await this.repository.delete(digest);
      throw error;
    });
    return { ...view, token };
  }

  /** A leaked token must stop even while the engine is away. Its row stays until the event is committed. */
  async revoke(filter: TokenFilter, actor: string): Promise<TokenView[]> {
    const revoked = await this.repository.revoke(filter);
    for (const { name, digest } of revoked) {
      await this.recorder.record({ type: 'token.revoked', actor, data: { name } }).catch(() => {
        const message = 'The token no longer works, but the engine did not record that. Revoke it again once it runs.';
        throw new ApiError(503, 'engine_unreachable', message);
      });
      await this.repository.delete(digest);
    }
    return revoked.map(viewOf);
  }

  async holderOf(token: string): Promise<Caller | undefined> {
    if (!token.startsWith(API_TOKEN_PREFIX)) return undefined;
    const grantor = digestOf(token);
    const found = await this.repository.use(grantor);
    return found && { ...found, actor: `token:${found.name}`, grantor };
  }
}

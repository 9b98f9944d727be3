import { EVIDENCE_KEY } from '@andon/browser/evidence';
import { log } from '@andon/bus';
import { cleanValue, CREDENTIAL_KINDS, kindOf, SUBSCRIPTION_REMEDY, SUBSCRIPTION_TOKEN } from '@andon/credentials';
import { CREDENTIALS_KEY, type CredentialView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { knownSecrets, Secrets } from '@andon/secrets';
import { SERVICE_OPTIONS } from '@andon/service';
import { CredentialRepository, InstallationEntity } from '@andon/store';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { ApiError } from '../http/api-error';
import type { ApiOptions } from '../options';
import { readKey, readOrCreateKey } from './credentials-key';
import { seal, unseal } from './encryption';

const KEY_REMEDY = `Give every API replica the same ${CREDENTIALS_KEY.variable}, or restore ${CREDENTIALS_KEY.file}. If the key is lost, \`andon credentials remove\` each and store it again.`;

interface Stored {
  name: string;
  /** Absent when this API's key does not open it. */
  value?: string;
  updatedBy: string;
  updatedAt: Date;
}

/** Credentials in the database, encrypted with a key that is not. Each change is recorded before it is made. */
@Injectable()
export class StoredCredentials implements OnModuleInit {
  private warnedOf = '';

  constructor(
    @Inject(SERVICE_OPTIONS) private readonly options: ApiOptions,
    private readonly repository: CredentialRepository,
    private readonly installation: InstallationEntity,
    private readonly recorder: Recorder,
    private readonly secrets: Secrets,
  ) {}

  async onModuleInit(): Promise<void> {
    this.secrets.learn([this.installation.evidenceKey]);
    // Another replica may have stored one a moment ago.
    this.secrets.follow(() => this.read());
    // Release 0.1.0 could store one.
    if (await this.repository.delete(SUBSCRIPTION_TOKEN))
      log.warn(`${SUBSCRIPTION_TOKEN} may not be stored, and was deleted. ${SUBSCRIPTION_REMEDY}`);
  }

  /** The API's environment, with the stored credentials. Ask at each use. */
  async environment(): Promise<NodeJS.ProcessEnv> {
    return { ...this.options.env, ...Object.fromEntries(await this.values()) };
  }

  async values(): Promise<[name: string, value: string][]> {
    const stored = (await this.read()).flatMap(({ name, value }): [string, string][] => (value ? [[name, value]] : []));
    return [...stored, [EVIDENCE_KEY, this.options.env[EVIDENCE_KEY]?.trim() || this.installation.evidenceKey]];
  }

  /** Every secret that the API holds, wherever it came from. */
  async allSecrets(): Promise<string[]> {
    const { env, databaseUrl, natsUrl } = this.options;
    const own = { ...env, [CREDENTIALS_KEY.variable]: readKey(env) };
    return [...knownSecrets(own, [databaseUrl, natsUrl]), ...knownSecrets(Object.fromEntries(await this.values()), [])];
  }

  async list(): Promise<CredentialView[]> {
    const stored = await this.read();
    return [...CREDENTIAL_KINDS.keys()].map((name) => this.viewOf(name, stored));
  }

  async store(name: string, given: string, actor: string): Promise<CredentialView> {
    const value = cleanValue(name, given);
    // With two keys in use, each replica would see only some of the credentials.
    const unreadable = unreadableIn(await this.read());
    if (unreadable) throw new ApiError(409, 'wrong_key', `This API's key does not open ${unreadable}. ${KEY_REMEDY}`);
    const sealed = seal(readOrCreateKey(this.options), name, value);
    await this.recorder.record({ type: 'credential.stored', actor, data: { name } });
    await this.repository.save(name, sealed, actor);
    return this.viewOf(name, await this.read());
  }

  async remove(name: string, actor: string): Promise<CredentialView> {
    if (this.viewOf(name, await this.read()).updatedAt === null) {
      const remedy = 'One in the environment is removed where Andon is started.';
      throw new ApiError(404, 'not_stored', `${name} is not stored. ${remedy}`);
    }
    await this.recorder.record({ type: 'credential.removed', actor, data: { name } });
    await this.repository.delete(name);
    return this.viewOf(name, []);
  }

  private async read(): Promise<Stored[]> {
    const rows = await this.repository.find([...CREDENTIAL_KINDS.keys()]);
    const key = rows.length > 0 ? readKey(this.options.env) : undefined;
    const stored = rows.map(({ sealed, ...row }) => ({ ...row, value: key && unseal(key, row.name, sealed) }));
    const named = Object.fromEntries(stored.map(({ name, value }) => [name, value]));
    this.secrets.learn(knownSecrets({ ...named, [CREDENTIALS_KEY.variable]: key }, []));

    const unreadable = unreadableIn(stored);
    if (unreadable && unreadable !== this.warnedOf)
      log.error(`This API's key does not open ${unreadable}. ${KEY_REMEDY}`);
    this.warnedOf = unreadable;
    return stored;
  }

  private viewOf(name: string, stored: Stored[]): CredentialView {
    const { purpose, holders, form } = kindOf(name);
    const row = stored.find((each) => each.name === name);
    const otherwise = this.options.env[name]?.trim() ? 'environment' : 'unset';
    return {
      name,
      purpose,
      holders: [...holders],
      multiline: form === 'pem',
      state: row ? (row.value ? 'stored' : 'unreadable') : otherwise,
      updatedBy: row?.updatedBy ?? null,
      updatedAt: row?.updatedAt.toISOString() ?? null,
    };
  }
}

const unreadableIn = (stored: Stored[]): string =>
  stored
    .flatMap(({ name, value }) => (value ? [] : [name]))
    .sort()
    .join(', ');

import { log } from '@andon/bus';
import { homeOf, type Home } from '@andon/home';
import { loadConfig } from '@andon/library';
import { configSchema, describeProblems, type Config } from '@andon/settings';
import { Inject, Injectable } from '@nestjs/common';
import { statSync } from 'node:fs';
import { OPTIONS, type ApiOptions } from '../options';

export type Access = Config['access'] & { publicUrl?: URL };

const accessOf = ({ access, publicUrl }: Config): Access => ({
  ...access,
  publicUrl: publicUrl ? new URL(publicUrl) : undefined,
});

/** Follows config.yaml without a restart. While the file is invalid the last valid one stands, else the defaults. */
@Injectable()
export class AccessSettings {
  current: Access = accessOf(configSchema.parse({}));
  private readonly home: Home;
  private stamp?: string;
  private loading: Promise<void> = Promise.resolve();

  constructor(@Inject(OPTIONS) { env }: ApiOptions) {
    this.home = homeOf(env);
  }

  refresh(): Promise<void> {
    const file = statSync(this.home.configFile, { throwIfNoEntry: false });
    const stamp = `${file?.ino} ${file?.ctimeMs} ${file?.size}`;
    if (stamp !== this.stamp) {
      this.stamp = stamp;
      this.loading = this.loading.catch(() => undefined).then(() => this.load());
    }
    return this.loading;
  }

  private async load(): Promise<void> {
    const config = await loadConfig(this.home);
    if (config.ok) this.current = accessOf(config.value);
    else log.warn(`The access settings stay as they were. ${describeProblems(config.problems)}`);
  }
}

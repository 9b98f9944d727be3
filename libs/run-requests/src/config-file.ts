import type { Home } from '@andon/home';
import { loadConfig, type FullConfig } from '@andon/library';
import { valid } from './refusal';

/** This host's config.yaml. It is read at each use, so that an edit needs no restart. */
export class ConfigFile {
  constructor(readonly home: Home) {}

  async read(): Promise<FullConfig> {
    return valid(await loadConfig(this.home));
  }
}

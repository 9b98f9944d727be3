import { Inject, Injectable } from '@nestjs/common';
import { OPTIONS, type ApiOptions } from '../options';

@Injectable()
export class StoredCredentials {
  constructor(@Inject(OPTIONS) private readonly options: ApiOptions) {}

  /** The API's environment, with the stored credentials. Ask at each use. */
  environment(): Promise<NodeJS.ProcessEnv> {
    return Promise.resolve(this.options.env);
  }
}

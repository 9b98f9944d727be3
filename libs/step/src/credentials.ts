import { Inject, Injectable } from '@nestjs/common';

export const ENV = Symbol('env');

@Injectable()
export class Credentials {
  constructor(@Inject(ENV) private readonly env: NodeJS.ProcessEnv) {}

  /** The service's environment, with the stored credentials that it may hold. Ask at each use. */
  environment(): Promise<NodeJS.ProcessEnv> {
    return Promise.resolve(this.env);
  }
}

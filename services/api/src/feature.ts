import type { Provider, Type } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';

/** What one folder adds to the API. All providers share one module, so any can be injected anywhere. */
export interface Feature {
  controllers?: Type[];
  providers?: Provider[];
  /** Adds middleware, before bodies are parsed. */
  mount?(app: NestExpressApplication): void | Promise<void>;
}

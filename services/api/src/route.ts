import { createParamDecorator, SetMetadata, type CustomDecorator } from '@nestjs/common';
import type { ZodObject, ZodType } from 'zod';

export type Tier = 'open' | 'viewer' | 'operator' | 'admin';
export type Content = ZodType | 'bytes';

export interface RouteSpec {
  /** The least role that may call it. An `open` route answers without a credential. */
  tier: Tier;
  summary: string;
  query?: ZodObject;
  body?: Content;
  reply: Content;
}

export const ROUTE = 'andon:route';

/** Every handler has one. Access control and the OpenAPI document both read it. */
export const Route = (spec: RouteSpec): CustomDecorator => SetMetadata(ROUTE, spec);

/** Who is calling, as events name them. */
export const Actor = createParamDecorator((): string => 'user:local');

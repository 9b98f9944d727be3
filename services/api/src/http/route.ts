import type { AccessRole } from '@andon/protocol';
import { createParamDecorator, SetMetadata, type CustomDecorator, type ExecutionContext } from '@nestjs/common';
import { z, type ZodObject, type ZodType } from 'zod';
import { signedIn } from '../access/caller';

export type Tier = 'open' | AccessRole;
export type Content = ZodType | 'bytes';

export interface RouteSpec {
  /** The least role that may call it. An `open` route answers without a credential. */
  tier: Tier;
  summary: string;
  /** Only for a handler that reads its query itself. The others' schemas are taken from their parameters. */
  query?: ZodObject;
  body?: 'bytes';
  /** It takes an Idempotency-Key. */
  repeatable?: boolean;
  reply: Content | 'redirect';
}

export const okSchema = z.object({ ok: z.literal(true) });

export const ROUTE = 'andon:route';

/** Every handler has one. Access control and the OpenAPI document both read it. */
export const Route = (spec: RouteSpec): CustomDecorator => SetMetadata(ROUTE, spec);

/** Who is calling, as events name them. */
export const Actor = createParamDecorator(
  (_: unknown, context: ExecutionContext): string => signedIn(context.switchToHttp().getRequest()).actor,
);

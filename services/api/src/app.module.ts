import { Module, type MiddlewareConsumer, type NestModule } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import express from 'express';
import { AccessModule } from './access/access.module';
import { IdentifyMiddleware } from './access/identify.middleware';
import { RateLimitMiddleware } from './access/rate-limit.middleware';
import { RequireCallerMiddleware } from './access/require-caller.middleware';
import { securityHeaders } from './access/security-headers.middleware';
import { ArtifactsModule } from './artifacts/artifacts.module';
import { AuditModule } from './audit/audit.module';
import { ConsoleModule } from './console/console.module';
import { servePage } from './console/pages.middleware';
import { EventsModule } from './events/events.module';
import { ErrorFilter } from './http/error.filter';
import { ZodValidationPipe } from './http/zod-validation.pipe';
import { IntakeModule } from './intake/intake.module';
import { LibraryModule } from './library/library.module';
import { RunsModule } from './runs/runs.module';
import { ScoresModule } from './scores/scores.module';
import { StatusModule } from './status/status.module';

// A signature covers the raw bytes, of which GitHub sends up to 25 MB.
const webhookBodies = express.raw({
  type: ({ url }) => url?.startsWith('/api/webhooks/'),
  limit: '25mb',
  inflate: false,
});
// Room for a ticket, a project file and a workflow at their limits, with every character escaped.
const jsonBodies = express.json({ limit: '5mb' });

@Module({
  imports: [
    AccessModule,
    ArtifactsModule,
    AuditModule,
    ConsoleModule,
    EventsModule,
    IntakeModule,
    LibraryModule,
    RunsModule,
    ScoresModule,
    StatusModule,
  ],
  providers: [
    { provide: APP_FILTER, useClass: ErrorFilter },
    { provide: APP_PIPE, useClass: ZodValidationPipe },
  ],
})
export class AppModule implements NestModule {
  /** All middleware is applied here, because its order matters: no body is read until its sender has passed the checks. */
  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(securityHeaders, IdentifyMiddleware, RateLimitMiddleware, RequireCallerMiddleware).forRoutes('/');
    consumer.apply(servePage, webhookBodies, jsonBodies).forRoutes('/');
  }
}

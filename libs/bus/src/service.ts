import 'reflect-metadata';
import { Module, type INestMicroservice, type ModuleMetadata } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { MicroserviceOptions } from '@nestjs/microservices';
import { Bus } from './bus';
import { nestLogger } from './log';
import { JetStreamTransport } from './transport';

export interface ServiceOptions {
  databaseUrl: string;
  natsUrl: string;
  env: NodeJS.ProcessEnv;
  /** Credentials that were kept out of `env`, and must be cleared from text all the same. */
  withheld?: readonly string[];
  /** False when the step services run elsewhere, so that their sandbox and model credentials cannot be checked here. */
  hostsSteps?: boolean;
}

export interface RunningService {
  /** Steps that still run after `graceMs` are handed back. Without it, they all are at once. */
  stop(graceMs?: number): Promise<void>;
}

@Module({})
class ServiceModule {}

/** Starts a Nest application whose controllers listen on the bus. */
export async function listenOnBus(bus: Bus, parts: ModuleMetadata, slots = 1): Promise<INestMicroservice> {
  const providers = [{ provide: Bus, useValue: bus }, ...(parts.providers ?? [])];
  const module = { module: ServiceModule, ...parts, providers };
  const app = await NestFactory.createMicroservice<MicroserviceOptions>(module, {
    strategy: new JetStreamTransport(bus, slots),
    logger: nestLogger,
    abortOnError: false,
  });
  await app.listen();
  return app;
}

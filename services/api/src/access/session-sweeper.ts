import { log } from '@andon/bus';
import { SERVICE_OPTIONS } from '@andon/service';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { ApiOptions } from '../options';
import { AccessSettings } from './access-settings';
import { digestOf } from './bearer-secret';
import { grantorOf } from './claims';
import { API_ACTOR, Sessions } from './sessions';

const RETRY_MS = 5000;

/** Ends sessions in the database when their settings go, so that bringing the settings back does not revive them. */
@Injectable()
export class SessionSweeper implements OnModuleInit, OnModuleDestroy {
  /** The grantors of each change that the database has not taken yet. */
  private readonly pending = new Set<string[]>();
  private timer?: NodeJS.Timeout;

  constructor(
    @Inject(SERVICE_OPTIONS) private readonly options: ApiOptions,
    private readonly sessions: Sessions,
    private readonly settings: AccessSettings,
  ) {}

  /** Beside API tokens, what lets people in now. */
  get grantors(): string[] {
    const { oidc } = this.settings.current;
    return [digestOf(this.options.token), ...(oidc ? [grantorOf(oidc)] : [])];
  }

  async onModuleInit(): Promise<void> {
    await this.settings.refresh();
    await this.sweep();
    this.settings.onChange(() => void this.sweep().catch(warn));
    const retry = (): Promise<void> => this.settle().then(() => this.sessions.recordEnded());
    this.timer = setInterval(() => void retry().catch(warn), RETRY_MS).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  /** The defaults that stand in for an invalid file are nobody's decision, and end nothing. */
  sweep(): Promise<void> {
    if (this.settings.isLoaded) this.pending.add(this.grantors);
    return this.settle();
  }

  /** Resolves once every change so far has ended its sessions. */
  async settle(): Promise<void> {
    for (const grantors of this.pending) {
      await this.sessions.endAll({ grantedByNoneOf: grantors }, { by: API_ACTOR, reason: 'settings_changed' });
      this.pending.delete(grantors);
    }
  }
}

function warn(error: unknown): void {
  log.warn({ err: error }, 'Ended sessions could not be stored or recorded yet');
}

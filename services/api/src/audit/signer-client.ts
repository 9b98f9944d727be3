import { Bus } from '@andon/bus';
import { Injectable } from '@nestjs/common';
import { askService } from '../ask-service';

/** Any answer may have to wait until a large backlog is signed. */
const TIMEOUT_MS = 15 * 60_000;

type Request = 'key' | 'checkpoint' | 'status' | 'export' | 'suspect' | 'attest' | 'restart';

@Injectable()
export class SignerClient {
  constructor(private readonly bus: Bus) {}

  ask<Answer>(request: Request, message?: object): Promise<Answer> {
    return askService(this.bus, 'signer', request, message, TIMEOUT_MS);
  }
}

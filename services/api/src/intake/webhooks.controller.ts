import { Bus } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { badRequest, Inboxes } from '@andon/run-requests';
import type { Webhook } from '@andon/ticket-sources';
import { Controller, HttpCode, Post, Req, type Type } from '@nestjs/common';
import type { Request } from 'express';
import { StoredCredentials } from '../access/stored-credentials';
import { ApiError } from '../http/api-error';
import { Route } from '../http/route';

function payloadOf(request: Request, text: string): unknown {
  const form = request.is('urlencoded') ? Object.fromEntries(new URLSearchParams(text)) : undefined;
  try {
    return form && !form.payload ? form : JSON.parse(form?.payload ?? text);
  } catch {
    throw badRequest('The body is not JSON.');
  }
}

/** A delivery is in the store before it is answered, so it waits there while no intake runs. */
export function controllerOf(webhook: Webhook): Type {
  const { name, summary, secret, status, reply } = webhook;

  @Controller(`api/webhooks/${name}`)
  class WebhookController {
    constructor(
      private readonly bus: Bus,
      private readonly credentials: StoredCredentials,
      private readonly inboxes: Inboxes,
    ) {}

    @Post()
    @HttpCode(status)
    @Route({ tier: 'open', summary, body: 'bytes', reply })
    async receive(@Req() request: Request): Promise<object> {
      const body = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
      const key = (await this.credentials.environment())[secret.name]?.trim();
      if (!key || !webhook.isSigned(key, { body, header: (header) => request.get(header) }))
        throw new ApiError(401, 'unauthorized', `The signature is missing or wrong, or ${secret.name} is not set.`);
      const payload = payloadOf(request, body.toString());
      const answer = await webhook.accept(await this.inboxes.open(), payload);
      // Intake also looks by itself, so this may be lost.
      this.bus.connection.publish(subjects.request('intake', 'wake'));
      return answer;
    }
  }
  return WebhookController;
}

import type { ForgeAdapter } from '@andon/forge';
import { keyOfRepository } from '@andon/run';
import { z } from 'zod';
import { hostedIn } from '../../repositories';
import type { Webhook } from '../../ticket-source';
import { queueExamination } from './polls';
import { Snapshots } from './snapshots';

export const webhookOf = ({ name, title, webhook }: ForgeAdapter): Webhook => ({
  name,
  summary: `A signed delivery from ${title}`,
  secret: webhook.secret,
  status: 202,
  reply: z.object({ queued: z.boolean() }),
  isSigned: (secret, delivery) => webhook.isSigned(secret, delivery),

  async accept(inbox, payload) {
    const event = webhook.read(payload);
    const hosted = hostedIn(inbox.config).find(
      ({ repository }) =>
        repository.forge === name && repository.name.toLowerCase() === event?.repository.toLowerCase(),
    );
    if (!event || !hosted) return { queued: false };

    const { number, commit = '', snapshot, openedWith } = event;
    if (number && snapshot) await new Snapshots(inbox, hosted, number).note(snapshot);
    // A label that follows at once can be found before its own delivery arrives.
    if (number && openedWith !== undefined) await new Snapshots(inbox, hosted, number).noteRead(openedWith);
    const numbers = number
      ? [number]
      : await inbox.ticketRuns.pullRequestsAt(keyOfRepository(hosted.repository), commit);
    for (const each of numbers) await queueExamination(inbox, hosted, each);
    return { queued: numbers.length > 0 };
  },
});

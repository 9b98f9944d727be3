import { z } from 'zod';
import type { TicketSource, Webhook } from '../../ticket-source';
import { allowedSlackMessage, isSignedBySlack, keyOfThread, type SlackTask } from './requests';
import { slackSchema, type SlackConfig } from './settings';

const webhook: Webhook<SlackConfig> = {
  name: 'slack',
  summary: 'A signed event or slash command from Slack',
  secret: { name: 'SLACK_SIGNING_SECRET', purpose: 'Checks requests from Slack' },
  status: 200,
  reply: z.looseObject({}),
  isSigned: isSignedBySlack,

  async accept({ config, bookmarks, tasks, texts, ticketRuns }, payload) {
    const { data: verification } = z.object({ challenge: z.string() }).safeParse(payload);
    if (verification) return verification;
    const message = allowedSlackMessage(config, payload);
    if (!message) return { text: 'Andon takes no tickets from you in this channel.' };
    const { channel, thread, id, text } = message;
    if (!text && !thread) return { text: 'Say what is wrong or wanted after the command.' };

    // Slack sends every message of a channel. Those that are not for Andon are never stored.
    const key = keyOfThread(channel, thread);
    const isForAndon =
      message.isAddressed ||
      (await bookmarks.get(`${key} pending`)) ||
      (await ticketRuns.ofTicket(key)).some((run) => run.isWaitingForPerson);
    if (isForAndon)
      await tasks.ensure(
        { kind: 'slack', ...message, text: await texts.put(text) },
        JSON.stringify(['slack', channel, id]),
      );
    return { text: 'Andon has the ticket, and answers in a thread of this channel.' };
  },
};

/** Tickets and answers from Slack. A thread is one ticket. */
export const slack: TicketSource<SlackConfig, SlackTask> = {
  name: 'slack',
  settings: { slack: slackSchema.optional() },
  credentials: [{ name: 'SLACK_BOT_TOKEN', form: 'token', purpose: 'Messages to Slack' }],
  webhooks: [webhook],
  taskKinds: ['slack'],

  checkSettings({ slack, projects }, complain) {
    for (const [id, { project }] of Object.entries(slack?.channels ?? {}))
      if (!Object.hasOwn(projects, project))
        complain(['slack', 'channels', id, 'project'], 'must be one of `projects`');
  },
  perform: async (intake, task) => (await import('./messages')).handleMessage(intake, task),
  notify(intake, _run, origin, { headline, reason, invitation }) {
    const text = [headline, reason, invitation].filter(Boolean).join('\n\n');
    return intake.post({ kind: 'message', source: 'slack', message: { ...origin, text } });
  },
  post: async (message, env) => (await import('./post')).postToSlack(message, env),
};

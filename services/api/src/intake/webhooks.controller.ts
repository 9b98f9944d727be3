import { hintOf, isSigned, isSignedBySlack, openedIssueOf, sightingOf } from '@andon/forge';
import { keyOfRepository, type ForgeRepository } from '@andon/run';
import { Database } from '@andon/store';
import { Controller, HttpCode, Post, Req } from '@nestjs/common';
import type { Request } from 'express';
import { z } from 'zod';
import { StoredCredentials } from '../access/stored-credentials';
import { ApiError } from '../api-error';
import { Route } from '../route';
import { Intake } from './intake';
import { hostedIn, Projects } from './projects';
import { Sightings } from './sightings';
import { SlackMessages } from './slack-messages';
import { allowedSlackMessage } from './slack-requests';
import { Tasks } from './tasks';

const receiptSchema = z.object({ queued: z.boolean() });
type Receipt = z.infer<typeof receiptSchema>;

const unsigned = (variable: string): ApiError =>
  new ApiError(401, 'unauthorized', `The signature is missing or wrong, or ${variable} is not set.`);

const bytesOf = ({ body }: Request): Buffer => (Buffer.isBuffer(body) ? body : Buffer.alloc(0));

function payloadOf(request: Request): unknown {
  const text = bytesOf(request).toString();
  const form = request.is('urlencoded') ? Object.fromEntries(new URLSearchParams(text)) : undefined;
  try {
    return form && !form.payload ? form : JSON.parse(form?.payload ?? text);
  } catch {
    throw new ApiError(400, 'bad_request', 'The body is not JSON.');
  }
}

/** Senders wait a few seconds at most, so a delivery is only checked and queued here. */
@Controller('api/webhooks')
export class WebhooksController {
  constructor(
    private readonly credentials: StoredCredentials,
    private readonly database: Database,
    private readonly intake: Intake,
    private readonly projects: Projects,
    private readonly sightings: Sightings,
    private readonly slackMessages: SlackMessages,
    private readonly tasks: Tasks,
  ) {}

  @Post('github')
  @HttpCode(202)
  @Route({ tier: 'open', summary: 'A signed delivery from GitHub', body: 'bytes', reply: receiptSchema })
  github(@Req() request: Request): Promise<Receipt> {
    return this.fromForge('github', request, request.get('x-hub-signature-256')?.replace(/^sha256=/, ''));
  }

  @Post('gitea')
  @HttpCode(202)
  @Route({ tier: 'open', summary: 'A signed delivery from Gitea or Forgejo', body: 'bytes', reply: receiptSchema })
  gitea(@Req() request: Request): Promise<Receipt> {
    return this.fromForge('gitea', request, request.get('x-gitea-signature') ?? request.get('x-forgejo-signature'));
  }

  @Post('slack')
  @HttpCode(200)
  @Route({
    tier: 'open',
    summary: 'A signed event or slash command from Slack',
    body: 'bytes',
    reply: z.looseObject({}),
  })
  async slack(@Req() request: Request): Promise<object> {
    const signed = {
      body: bytesOf(request),
      timestamp: request.get('x-slack-request-timestamp'),
      signature: request.get('x-slack-signature'),
    };
    if (!isSignedBySlack((await this.credentials.environment()).SLACK_SIGNING_SECRET, signed, Date.now()))
      throw unsigned('SLACK_SIGNING_SECRET');
    const payload = payloadOf(request);
    const { data: verification } = z.object({ challenge: z.string() }).safeParse(payload);
    if (verification) return verification;

    const message = allowedSlackMessage(await this.projects.config(), payload);
    if (!message) return { text: 'Andon takes no tickets from you in this channel.' };
    if (!message.text && !message.thread) return { text: 'Say what is wrong or wanted after the command.' };
    await this.slackMessages.accept(message);
    this.intake.wake();
    return { text: 'Andon has the ticket, and answers in a thread of this channel.' };
  }

  private async fromForge(
    forge: ForgeRepository['forge'],
    request: Request,
    signature: string | undefined,
  ): Promise<Receipt> {
    const variable = `${forge.toUpperCase()}_WEBHOOK_SECRET`;
    if (!isSigned((await this.credentials.environment())[variable], bytesOf(request), signature))
      throw unsigned(variable);
    const payload = payloadOf(request);
    const hint = hintOf(payload);
    const hosted = hostedIn(await this.projects.config()).find(
      ({ repository }) =>
        repository.forge === forge && repository.name.toLowerCase() === hint?.repository.toLowerCase(),
    );
    if (!hint || !hosted) return { queued: false };

    const sighting = sightingOf(payload);
    if (sighting && hint.number) await this.sightings.note(hosted, hint.number, sighting);
    // A label that follows at once can be found before its own delivery arrives.
    const opened = openedIssueOf(payload);
    if (opened) await this.sightings.noteRead(hosted, opened);
    const repository = keyOfRepository(hosted.repository);
    const concerned = hint.number
      ? [{ number: hint.number }]
      : await this.database.rows<{ number: number }>(
          'SELECT pull_number AS number FROM runs WHERE pull_repository = $1 AND pull_number IS NOT NULL AND reviewed_commit = $2',
          [repository, hint.commit],
        );
    for (const { number } of concerned)
      await this.tasks.ask({ kind: 'examine', project: hosted.projectName, repository, number });
    this.intake.wake();
    return { queued: concerned.length > 0 };
  }
}

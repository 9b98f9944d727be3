import { removeInvisibleCharacters } from '@andon/guards';
import { ticketSchema, titleOf } from '@andon/protocol';
import type { Origin } from '@andon/run';
import { parseRequest, RequestRefusal, Runs } from '@andon/run-requests';
import { BookmarkRepository, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { chooseRepository } from './choose-repository';
import { Conversations } from './conversations';
import { Notices } from './notices';
import { Projects } from './projects';
import { refusalOf } from './refusals';
import { Requests } from './requests';
import type { SlackMessage } from './slack-requests';
import { Tasks, type Task } from './tasks';
import { MOST_RUNS, Tickets } from './tickets';

type Heard = Extract<Task, { kind: 'slack' }>;
type Thread = Extract<Origin, { kind: 'slack' }>;

const keyOf = (channel: string, thread = ''): string => `slack ${channel} ${thread}`;

/** Tickets and answers from Slack. A thread is one ticket. */
@Injectable()
export class SlackMessages {
  constructor(
    private readonly conversations: Conversations,
    private readonly bookmarks: BookmarkRepository,
    private readonly notices: Notices,
    private readonly projects: Projects,
    private readonly requests: Requests,
    private readonly runs: Runs,
    private readonly tasks: Tasks,
    private readonly texts: Texts,
    private readonly tickets: Tickets,
  ) {}

  /** Slack sends every message of a channel. Those that are not for Andon are never stored. */
  async accept(message: SlackMessage): Promise<void> {
    const key = keyOf(message.channel, message.thread);
    const isAwaited = async (): Promise<boolean> =>
      Boolean(await this.bookmarks.get(`${key} pending`)) ||
      (await this.tickets.runsOf(key)).some(({ status }) => status === 'needs_human');
    if (message.isAddressed || (await isAwaited()))
      await this.tasks.ensure({ kind: 'slack', ...message, text: await this.texts.put(message.text) });
  }

  async hear(heard: Heard): Promise<void> {
    const { apiUrl } = (await this.projects.config()).slack ?? {};
    // Slack repeats deliveries, and sends a mention in a thread as two events.
    const mark = `slack ${heard.channel} message ${heard.id}`;
    if (!apiUrl || (await this.bookmarks.get(mark)) !== undefined) return;
    const text = await this.texts.read(heard.text);
    const thread = heard.thread ?? (await this.threadFor(heard, apiUrl, text));
    const origin: Thread = { kind: 'slack', apiUrl, channel: heard.channel, thread };
    const answer = await this.act(heard, origin, text).catch(refusalOf);
    await this.bookmarks.set(mark);
    if (answer) await this.notices.post({ ...origin, text: answer });
  }

  private async threadFor({ channel, id }: Heard, apiUrl: string, text: string): Promise<string> {
    const key = `slack ${channel} command ${id}`;
    return (
      (await this.bookmarks.get(key)) ??
      this.bookmarks.setOnce(
        key,
        await this.notices.post({ kind: 'slack', apiUrl, channel, text: `Ticket: ${titleOf(text)}` }),
      )
    );
  }

  /** Gives what to say in the thread. */
  private async act(
    { project = '', user, id, isAddressed, text: stored }: Heard,
    origin: Thread,
    text: string,
  ): Promise<string | undefined> {
    const ticketKey = keyOf(origin.channel, origin.thread);
    const actor = `slack:${user}`;
    const earlier = await this.tickets.runsOf(ticketKey);
    const live = earlier.find((run) => run.isLive);
    if (live) {
      const run = await this.runs.find(live.id);
      const question = run.notices.find(({ to, halt }) => to === 'origin' && halt === run.halt);
      return question && Number(id) > Number(question.id)
        ? this.conversations.reply(run, removeInvisibleCharacters(text), actor)
        : undefined;
    }
    const pending = await this.bookmarks.get(`${ticketKey} pending`);
    if (!pending && !isAddressed) return undefined;
    const delivered = earlier.find((run) => run.hasOpenPullRequest);
    if (delivered)
      return `The pull request of ${delivered.id} is still open. Ask for changes there, or start another thread.`;
    if (earlier.length >= MOST_RUNS) return `This thread has had ${MOST_RUNS} runs. Start another thread.`;

    // Slack shows a message as it was typed, markup and all.
    const { text: shown, ...removed } = removeInvisibleCharacters(pending ? await this.texts.read(pending) : text);
    const ticket = parseRequest(ticketSchema, shown);
    try {
      const listed = chooseRepository(await this.projects.named(project), text);
      const run = await this.requests.startIn(listed, { ticket, removed, origin, ticketKey, trigger: id }, actor);
      if (pending) await this.bookmarks.set(`${ticketKey} pending`, '');
      return `Started ${run.id}.`;
    } catch (error) {
      if (!(error instanceof RequestRefusal) || error.code !== 'ambiguous_repository') throw error;
      if (!pending) await this.bookmarks.set(`${ticketKey} pending`, stored);
      return isAddressed ? `${error.message} Reply with one of those names.` : undefined;
    }
  }
}

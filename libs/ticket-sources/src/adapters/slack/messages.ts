import { removeInvisibleCharacters } from '@andon/guards';
import { titleOf } from '@andon/protocol';
import type { Origin } from '@andon/run';
import { questionOf } from '../../replies';
import { chooseRepository } from '../../repositories';
import { MOST_RUNS, type Intake } from '../../ticket-source';
import { keyOfThread, type SlackTask } from './requests';
import type { SlackConfig } from './settings';

export async function handleMessage(intake: Intake<SlackConfig>, task: SlackTask): Promise<void> {
  const { bookmarks, config, texts } = intake;
  const { channel, id } = task;
  const apiUrl = config.slack?.apiUrl;
  // Slack repeats deliveries, and sends a mention in a thread as two events.
  const handled = `slack ${channel} message ${id}`;
  if (!apiUrl || (await bookmarks.get(handled)) !== undefined) return;
  const say = (text: string, thread?: string): Promise<string> =>
    intake.post({ kind: 'message', source: 'slack', message: { apiUrl, channel, thread, text } });

  const text = await texts.read(task.text);
  const opened = `slack ${channel} command ${id}`;
  const thread =
    task.thread ??
    (await bookmarks.get(opened)) ??
    (await bookmarks.setOnce(opened, await say(`Ticket: ${titleOf(text)}`)));
  const answer = await act(intake, task, { kind: 'slack', apiUrl, channel, thread }, text);
  await bookmarks.set(handled);
  if (answer) await say(answer, thread);
}

/** Gives what to say in the thread. */
async function act(
  intake: Intake,
  task: SlackTask,
  origin: Extract<Origin, { kind: 'slack' }>,
  text: string,
): Promise<string | undefined> {
  const { bookmarks, config, texts, ticketRuns } = intake;
  const ticketKey = keyOfThread(origin.channel, origin.thread);
  const actor = `slack:${task.user}`;
  const earlier = await ticketRuns.ofTicket(ticketKey);
  const live = earlier.find((run) => run.isLive);
  if (live) {
    const run = await intake.findRun(live.id);
    const isReply = Number(task.id) > Number(questionOf(run)?.id);
    return isReply ? intake.reply(run, removeInvisibleCharacters(text), actor) : undefined;
  }
  const pending = await bookmarks.get(`${ticketKey} pending`);
  if (!pending && !task.isAddressed) return undefined;
  const delivered = earlier.find((run) => run.hasOpenPullRequest);
  if (delivered)
    return `The pull request of ${delivered.id} is still open. Ask for changes there, or start another thread.`;
  if (earlier.length >= MOST_RUNS) return `This thread has had ${MOST_RUNS} runs. Start another thread.`;
  if (await intake.hasStarted(earlier, task.id)) return undefined;

  const listed = chooseRepository(config, task.project, text);
  if ('code' in listed) {
    if (listed.code !== 'ambiguous_repository') return listed.message;
    if (!pending) await bookmarks.set(`${ticketKey} pending`, task.text);
    return task.isAddressed ? `${listed.message} Reply with one of those names.` : undefined;
  }
  // Slack shows a message as it was typed, markup and all.
  const { text: ticket, ...removed } = removeInvisibleCharacters(pending ? await texts.read(pending) : text);
  const started = await intake.startRun(listed, { ticket, removed, origin, ticketKey, trigger: task.id }, actor);
  if (typeof started === 'string') return started;
  if (pending) await bookmarks.set(`${ticketKey} pending`, '');
  return `Started ${started.id}.`;
}

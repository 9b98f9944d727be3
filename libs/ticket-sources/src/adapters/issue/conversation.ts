import { blockQuote, hasAndonMarker, type Author, type Comment, type Forge } from '@andon/forge';
import { joinCleaned, removeHiddenText } from '@andon/guards';
import type { Run } from '@andon/run';
import { needsMention, questionOf } from '../../replies';
import type { HostedRepository } from '../../repositories';
import type { Intake } from '../../ticket-source';
import { isWriter, keyOfIssue, mentions } from './triggers';

/** What people with write access wrote. Nothing else on a forge may reach a prompt or move a run. */
export async function fromWriters<Said extends Comment>(forge: Forge, all: readonly Said[]): Promise<Said[]> {
  const kept: Said[] = [];
  for (const said of all) if (!hasAndonMarker(said.body) && (await isWriter(forge, said))) kept.push(said);
  return kept;
}

/** The comments of one issue or pull request: what Andon says there, and how people's replies take a run further. */
export class Conversation {
  readonly ticketKey: string;

  constructor(
    readonly intake: Intake,
    readonly hosted: HostedRepository,
    readonly forge: Forge,
    readonly number: number,
  ) {
    this.ticketKey = keyOfIssue(hosted.repository, number);
  }

  actorOf({ login }: Pick<Author, 'login'>): string {
    return `${this.hosted.repository.forge}:${login}`;
  }

  /** Writes the one comment with this key, or updates it. The cause is quoted as plain text. */
  async say(key: string, text: string, cause?: string): Promise<void> {
    const body = cause === undefined ? text : `${text}\n\n${blockQuote(cause, 4000)}`;
    await this.intake.post({ kind: 'comment', repository: this.hosted.repository, number: this.number, key, body });
  }

  /** The comments that were taken as replies to this run, and so ask for nothing else. */
  async repliesTo({ id }: Run): Promise<number[]> {
    return JSON.parse((await this.intake.bookmarks.get(`replies ${id}`)) ?? '[]') as number[];
  }

  /** `comments` are the writers'. */
  async resume(run: Run, comments: readonly Comment[]): Promise<void> {
    const question = questionOf(run);
    if (!question) return;
    const used = await this.repliesTo(run);
    const isReply = ({ id, body }: Comment): boolean =>
      id > Number(question.id) &&
      !used.includes(id) &&
      (!needsMention(run) || mentions(body, this.hosted.project.mention));
    const replies = await this.unaltered(comments.filter(isReply));
    const last = replies.at(-1);
    if (!last) return;
    const said = joinCleaned(replies.map(({ body }) => removeHiddenText(body)));
    const refusal = await this.intake.reply(run, said, this.actorOf(last));
    // One comment for the question, however many replies fail, so that no two bots can keep each other talking.
    if (refusal) await this.say(`${run.id}:${run.halt}:refused`, 'That did not take the run further.', refusal);
    await this.intake.bookmarks.set(`replies ${run.id}`, JSON.stringify([...used, ...replies.map(({ id }) => id)]));
  }

  /** Leaves out the writers' words that a bot or an outsider has edited last, and says so once for each. */
  async unaltered<Said extends Comment>(all: readonly Said[]): Promise<Said[]> {
    const kept: Said[] = [];
    for (const said of all) {
      const edit = said.body ? await this.forge.lastEdit(this.number, said) : 'none';
      const text = `Andon left out ${said.url}, as a bot or someone without write access has edited it. Write it again in a new comment.`;
      if (typeof edit === 'string' || (await isWriter(this.forge, edit))) kept.push(said);
      else await this.say(`edited:${said.id}`, text);
    }
    return kept;
  }
}

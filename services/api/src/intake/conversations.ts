import { isMarked, quoted, type Author, type Comment, type Forge, type Issue } from '@andon/forge';
import { joinCleaned, removeHiddenText, type Cleaned } from '@andon/guards';
import { resumptionOf, type Run } from '@andon/run';
import { RequestRefusal, Runs } from '@andon/run-requests';
import { BookmarkRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { INTAKE, needsMention, Notices, takesReplies } from './notices';
import type { Hosted } from './projects';
import { refusalOf } from './refusals';
import { Retries } from './retries';

/** An older label or mention was not written to this installation, or has been given up on. */
export const TRIGGER_AGE_MS = 7 * 86_400_000;

export const hasLabel = ({ labels }: Pick<Issue, 'labels'>, label: string): boolean =>
  labels.some((name) => name.toLowerCase() === label.toLowerCase());

/** Outside quotations and code, where it is only being talked about. */
export function mentions(body: string, word: string): boolean {
  const said = body.replace(/```[^]*?(```|$)|`[^`\n]*`|^[ \t]*>.*$/gm, ' ');
  return new RegExp(`(?<![\\w/@.-])${word}(?![\\w/-])`, 'i').test(said);
}

export const actorOf = (forge: Forge, { login }: Author): string => `${forge.repository.forge}:${login}`;

export const isEntitled = async (forge: Forge, { login, isBot }: Author): Promise<boolean> =>
  login !== null && !isBot && forge.canWrite(login);

/** What people with write access wrote. Nothing else on a forge may reach a prompt or move a run. */
export async function fromWriters<Said extends Comment>(forge: Forge, all: readonly Said[]): Promise<Said[]> {
  const kept: Said[] = [];
  for (const said of all) if (!isMarked(said.body) && (await isEntitled(forge, said))) kept.push(said);
  return kept;
}

/** Takes a stopped run further on people's replies to its question. */
@Injectable()
export class Conversations {
  constructor(
    private readonly bookmarks: BookmarkRepository,
    private readonly notices: Notices,
    private readonly retries: Retries,
    private readonly runs: Runs,
  ) {}

  /** The comments that were taken as replies to this run, and so ask for nothing else. */
  async repliesTo({ id }: Pick<Run, 'id'>): Promise<number[]> {
    return JSON.parse((await this.bookmarks.get(`replies ${id}`)) ?? '[]') as number[];
  }

  /** `heard` are the writers' comments where the question was asked. */
  async resume({ project }: Hosted, forge: Forge, number: number, run: Run, heard: readonly Comment[]): Promise<void> {
    const question = run.notices.find(({ to, halt }) => to === 'origin' && halt === run.halt);
    if (!question) return;
    const used = await this.repliesTo(run);
    const later = heard.filter(
      ({ id, body }) =>
        id > Number(question.id) && !used.includes(id) && (!needsMention(run) || mentions(body, project.mention)),
    );
    const replies = await this.unaltered(forge, number, later);
    const last = replies.at(-1);
    if (!last) return;
    const said = joinCleaned(replies.map(({ body }) => removeHiddenText(body)));
    const refusal = await this.reply(run, said, actorOf(forge, last));
    // One comment for the question, however many replies fail, so that no two bots can keep each other talking.
    if (refusal)
      await this.notices.comment(
        forge.repository,
        number,
        `${run.id}:${run.halt}:refused`,
        `That did not take the run further.\n\n${quoted(refusal, 4000)}`,
      );
    await this.bookmarks.set(`replies ${run.id}`, JSON.stringify([...used, ...replies.map(({ id }) => id)]));
  }

  /** Leaves out the writers' words that a bot or an outsider has edited last, and says so once for each. */
  async unaltered<Said extends Comment>(forge: Forge, number: number, all: readonly Said[]): Promise<Said[]> {
    const kept: Said[] = [];
    for (const said of all) {
      const edit = said.body ? await forge.lastEdit(number, said) : 'none';
      if (typeof edit === 'string' || (await isEntitled(forge, edit))) {
        kept.push(said);
        continue;
      }
      const text = `Andon left out ${said.url}, as a bot or someone without write access has edited it. Write it again in a new comment.`;
      await this.notices.comment(forge.repository, number, `edited:${said.id}`, text);
    }
    return kept;
  }

  /** For a run whose issue or pull request has ended. Its work so far is kept. */
  async giveUp({ id }: Pick<Run, 'id'>): Promise<void> {
    await this.runs.send(id, { type: 'cancel' }, INTAKE).catch(refusalOf);
  }

  /** Gives the reason if the reply could not be used. */
  async reply(run: Run, { text, ...removed }: Cleaned, actor: string): Promise<string | undefined> {
    const { stop, halt } = run;
    if (!stop || !takesReplies(run)) return undefined;
    const resumed =
      resumptionOf(stop.reason.code) === 'answer'
        ? this.runs.answer(run, { text, removed, halt }, actor)
        : this.retries.retry(run, { halt }, actor);
    // A conflict means that someone else has taken the run further.
    return resumed.then(
      () => undefined,
      (error: unknown) => (error instanceof RequestRefusal && error.kind === 'conflict' ? undefined : refusalOf(error)),
    );
  }
}

import { connectForge, FORGES, type IssueSnapshot } from '@andon/forge';
import { eventually, SHOP } from '@andon/testing';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { fromWriters } from '../../libs/ticket-sources/src/adapters/issue/conversation';
import { unseenText, type Seen } from '../../libs/ticket-sources/src/adapters/issue/unseen-text';
import { nextSecond, type Person, type TestForge, type TestRepository } from './test-forge';

type Step = (repo: TestRepository, number: number, commentId: () => Promise<number>) => Promise<unknown>;
const label: Step = (repo, number) => repo.label('writer', number);
const body =
  (who: Person): Step =>
  (repo, number) =>
    repo.editIssue(who, number, { body: `Body by ${who}` });
const title =
  (who: Person): Step =>
  (repo, number) =>
    repo.editIssue(who, number, { title: `Title by ${who}` });
const comment =
  (who: Person, text = 'A remark'): Step =>
  (repo, number) =>
    repo.comment(who, number, text);
const mention = comment('writer', '@andon go');
const alter: Step = async (repo, _number, commentId) => repo.alterComment(await commentId(), '@andon altered');
const saw = (isCurrent: boolean, login = 'writer', isEdit = false): Seen => ({
  login,
  part: 'body',
  isCurrent,
  isEdit,
});

interface Case {
  /** What happens in each second. */
  seconds: Step[][];
  author?: Person;
  seen?: Seen[];
  /** Whether Andon had read the last body before the trigger. Unless a case says otherwise, only times can tell. */
  wasRead?: boolean;
  /** The part that is asked about, or `runs`, where the forge tells of edits, and where it does not. */
  ends: [telling: string, silent: string];
}

const CASES: Record<string, Case> = {
  'no edit': { seconds: [[label]], ends: ['runs', 'runs'] },
  'an edit before the label': { seconds: [[body('outsider'), title('outsider')], [label]], ends: ['runs', 'runs'] },
  'an edit of the body': { seconds: [[label], [body('outsider')]], ends: ['body', 'body'] },
  'an edit of the title': { seconds: [[label], [title('outsider')]], ends: ['title', 'title'] },
  'an edit after a mention': { seconds: [[mention], [body('outsider')]], ends: ['body', 'body'] },
  'an edit that a comment covers': {
    seconds: [[label], [body('outsider'), comment('outsider')]],
    ends: ['body', 'body'],
  },
  'a mention after the edit': { seconds: [[label, body('outsider')], [mention]], ends: ['runs', 'runs'] },
  "a title from the label's own second": { seconds: [[label, title('outsider')]], ends: ['title', 'title'] },
  "a body from the label's own second": {
    seconds: [[label, body('outsider')]],
    seen: [saw(false)],
    ends: ['body', 'body'],
  },
  "a body from the label's own second, with polling alone": {
    seconds: [[label, body('outsider')]],
    wasRead: false,
    ends: ['body', 'body'],
  },
  'no edit of a body that Andon had not read': { seconds: [[label]], wasRead: false, ends: ['runs', 'body'] },
  'an edit that the label was delivered with': {
    seconds: [[body('outsider'), label]],
    seen: [saw(true)],
    wasRead: false,
    ends: ['runs', 'runs'],
  },
  "an outsider's comment": { seconds: [[label], [comment('outsider')]], ends: ['runs', 'body'] },
  "an outsider's comment after a delivered label": {
    seconds: [[label], [comment('outsider')]],
    seen: [saw(true)],
    ends: ['runs', 'runs'],
  },
  "the asker's own comment": { seconds: [[label], [comment('writer')]], ends: ['runs', 'runs'] },
  "a writer's edit of the title": { seconds: [[label], [title('writer')]], ends: ['runs', 'runs'] },
  "a writer's edit of the body": { seconds: [[label], [body('outsider'), body('writer')]], ends: ['runs', 'body'] },
  "a writer's delivered edit": {
    seconds: [[label], [body('writer')]],
    seen: [saw(true, 'writer', true)],
    ends: ['runs', 'runs'],
  },
  "a stranger's delivered edit": {
    seconds: [[label], [body('outsider')]],
    seen: [saw(true, 'nobody', true)],
    ends: ['body', 'body'],
  },
  "a writer's own issue": {
    author: 'writer',
    seconds: [[label], [body('writer'), comment('outsider')]],
    ends: ['runs', 'runs'],
  },
  "another's edit of a writer's comment": { seconds: [[comment('writer'), label], [alter]], ends: ['comment', 'runs'] },
};

/** Which edits of an issue hold its run back. GitHub always tells of them, and Gitea in a public repository. */
export function describeEdits(serverOf: () => TestForge, isGitHub: boolean) {
  describe.each(isGitHub ? ['private'] : ['public', 'private'])('an issue in a %s repository', (visibility) => {
    let repo: TestRepository;
    const numbers = new Map<Case, number>();
    const connect = () => connectForge(repo.repository, serverOf().env);

    beforeAll(async () => {
      repo = await serverOf().create(`edits-${visibility}`, SHOP);
      if (visibility === 'public') await repo.publish();
      const forge = await connect();
      const cases = Object.values(CASES);
      for (const found of cases) numbers.set(found, await repo.openIssue(found.author ?? 'outsider', 'Title', 'Body'));
      for (const second of [0, 1]) {
        for (const [{ seconds }, number] of numbers)
          for (const step of seconds[second] ?? [])
            await step(repo, number, async () => (await forge.comments(number))[0].id);
        if (second === 0) await nextSecond();
      }
    });

    it.each(Object.entries(CASES))('is judged rightly after %s', async (_name, found) => {
      const [forge, number] = [await connect(), numbers.get(found)];
      const comments = await fromWriters(forge, await forge.comments(number));
      const trigger = comments.find(({ body }) => body === '@andon go') ?? (await forge.labellings(number, 'andon'))[0];
      const issue = await forge.issue(number);
      // A slow machine can stretch what was meant for one second over two.
      const createdAt = found.seconds.length === 1 ? issue.updatedAt : trigger.createdAt;
      const unseen = await unseenText(forge, {
        issue,
        comments,
        trigger: { ...trigger, createdAt },
        seen: found.seen ?? [],
        wasRead: found.wasRead ?? true,
      });
      expect(unseen?.part ?? 'runs').toBe(found.ends[isGitHub || visibility === 'public' ? 0 : 1]);
    });

    it('is read again when its text has changed since it was read', async () => {
      const [forge, number] = [await connect(), numbers.get(CASES["a writer's own issue"])];
      const [issue, [trigger]] = [await forge.issue(number), await forge.labellings(number, 'andon')];
      const asked = { issue: { ...issue, body: 'Replaced since' }, comments: [], trigger, seen: [], wasRead: true };
      await expect(unseenText(forge, asked)).rejects.toThrow('read again');
    });
  });

  it('delivers the text that a label, a comment and an edit were made on', async () => {
    const snapshots: IssueSnapshot[] = [];
    const receiver = createServer(async (request, response) => {
      const snapshot = webhook.read(await json(request))?.snapshot;
      if (snapshot) snapshots.push(snapshot);
      response.end();
    });
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    const repo = await serverOf().create('snapshots', SHOP);
    const { webhook } = FORGES.find(({ name }) => name === repo.repository.forge);
    await repo.hook(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}`);
    const number = await repo.openIssue('outsider', 'Title', 'Body');
    for (const step of [label, body('outsider'), mention, title('writer')]) await step(repo, number, undefined);
    await eventually(() => snapshots.length >= 3);
    receiver.close();
    const by = { login: 'writer', labels: ['andon'] };
    expect(new Set(snapshots)).toEqual(
      new Set([
        { ...by, isEdit: false, seen: { title: 'Title', body: 'Body' } },
        { ...by, isEdit: false, seen: { title: 'Title', body: 'Body by outsider' }, comment: '@andon go' },
        { ...by, isEdit: true, seen: { title: 'Title by writer' } },
      ]),
    );
  });
}

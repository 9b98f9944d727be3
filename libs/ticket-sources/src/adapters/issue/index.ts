import { blockQuote, forgeRepositoryOf, FORGES, forgesOf, type ByForge } from '@andon/forge';
import { keyOfRepository, type Origin } from '@andon/run';
import type { IntakeConfig } from '../../projects';
import { hostedAt, hostedIn } from '../../repositories';
import type { TicketSource } from '../../ticket-source';
import { poll, polledAt } from './polls';
import { webhookOf } from './webhook';

const MOST_QUESTION_CHARACTERS = 8000;

/** `repository` is a repository's key. */
type IssueTask = { kind: 'poll'; repository: string } | { kind: 'examine'; repository: string; number: number };

/** Issues and pull requests, on every forge. */
export const issues: TicketSource<IntakeConfig, IssueTask, Extract<Origin, { kind: 'issue' }>> = {
  name: 'issue',
  settings: Object.fromEntries(FORGES.map(({ name, settings }) => [name, settings])),
  credentials: FORGES.flatMap(({ credentials }) => credentials),
  webhooks: FORGES.map(webhookOf),
  taskKinds: ['poll', 'examine'],

  checkSettings(config, complain) {
    const checkServer = (entry: ByForge, path: PropertyKey[]): void => {
      const forge = forgesOf(entry)[0]?.adapter.name;
      if (forge && !forgeRepositoryOf(config, entry))
        complain([...path, forge], `needs the server: add \`${forge}: { url: … }\` at the top level`);
    };
    checkServer(config.faults ?? {}, ['faults']);
    const seen = new Set<string>();
    for (const [project, { repositories }] of Object.entries(config.projects)) {
      for (const [index, entry] of repositories.entries()) {
        const path = ['projects', project, 'repositories', index];
        checkServer(entry, path);
        const key = forgesOf(entry)
          .map(({ adapter, name }) => `${adapter.name} ${name.toLowerCase()}`)
          .join();
        if (key && seen.has(key)) complain(path, 'is listed twice, so its issues would have two projects');
        seen.add(key);
      }
    }
  },

  async queueDue(inbox, hasJustStarted) {
    for (const { projectName: project, repository } of hostedIn(inbox.config)) {
      const isFresh =
        Date.now() - Date.parse((await polledAt(inbox, repository)) ?? '') < inbox.config.pollMinutes * 60_000;
      // After a start, webhooks may have been missed.
      if (hasJustStarted || !isFresh)
        await inbox.tasks.ensure({ kind: 'poll', project, repository: keyOfRepository(repository) });
    }
  },

  async perform(intake, task) {
    const hosted = hostedAt(intake.config, task.repository);
    if (!hosted) return;
    await (task.kind === 'poll'
      ? poll(intake, hosted)
      : (await import('./examine')).examine(intake, hosted, task.number));
  },

  notify(intake, { id, halt }, { repository, number }, { headline, reason, invitation }) {
    const parts = [headline, reason && blockQuote(reason, MOST_QUESTION_CHARACTERS), invitation];
    return intake.post({
      kind: 'comment',
      repository,
      number,
      key: `${id}:${halt}`,
      body: parts.filter(Boolean).join('\n\n'),
    });
  },
};

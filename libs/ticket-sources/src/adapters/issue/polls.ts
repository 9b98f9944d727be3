import { keyOfRepository, type ForgeRepository } from '@andon/run';
import type { HostedRepository } from '../../repositories';
import type { Inbox, Intake } from '../../ticket-source';
import { Snapshots } from './snapshots';
import { hasLabel, mentions, TRIGGER_AGE_MS } from './triggers';

/** The forge's clock is not ours. */
const OVERLAP_MS = 5 * 60_000;

export const polledAt = ({ bookmarks }: Inbox, repository: ForgeRepository): Promise<string | undefined> =>
  bookmarks.get(`polled ${keyOfRepository(repository)}`);

export const queueExamination = ({ tasks }: Inbox, hosted: HostedRepository, number: number): Promise<void> =>
  tasks.add({ kind: 'examine', project: hosted.projectName, repository: keyOfRepository(hosted.repository), number });

/** Finds what a webhook would have pointed at. */
export async function poll(intake: Intake, hosted: HostedRepository): Promise<void> {
  const { repository, project } = hosted;
  const key = keyOfRepository(repository);
  const startedAt = new Date();
  const polledMs = Date.parse((await polledAt(intake, repository)) ?? '') || 0;
  const since = new Date(Math.max(polledMs - OVERLAP_MS, startedAt.getTime() - TRIGGER_AGE_MS));

  const forge = await intake.connect(repository);
  // Only what has changed, so that the cost of a poll does not grow with the backlog.
  const changed = await forge.issues({ since });
  const labelled = changed.filter((issue) => hasLabel(issue, project.label));
  const mentioned = [...changed, ...(await forge.commentsSince(since))].filter(({ body }) =>
    mentions(body, project.mention),
  );
  const watched = await intake.ticketRuns.watchedIn(key);
  const numbers = new Set([...[...labelled, ...mentioned].map(({ number }) => number), ...watched]);
  for (const { number, body } of changed)
    if (!numbers.has(number)) await new Snapshots(intake, hosted, number).noteRead(body);
  for (const number of numbers) await queueExamination(intake, hosted, number);
  await intake.bookmarks.set(`polled ${key}`, startedAt.toISOString());
}

import type { ProjectView } from '@andon/protocol';
import { Cron } from 'croner';
import { z } from 'zod';
import { nameSchema, textSchema, type IntakeConfig, type Project } from '../../projects';
import { repositoriesOf } from '../../repositories';
import type { Inbox, TicketSource } from '../../ticket-source';

type Timetable = { cron: string; timezone: string };

const nextTime = ({ cron, timezone }: Timetable, after?: Date): Date | null =>
  new Cron(cron, { timezone }).nextRun(after);

function isTimetable(timetable: Timetable): boolean {
  try {
    // A fixed date is enough to find a pattern that never matches, or an unknown zone.
    return nextTime(timetable, new Date(0)) !== null;
  } catch {
    return false;
  }
}

const scheduleSchema = z
  .strictObject({
    cron: textSchema.describe('Five fields, such as "0 6 * * 1".'),
    timezone: textSchema.default('UTC').describe('Such as Europe/Oslo.'),
    ticket: textSchema.describe('What each run is to do.'),
    files: z.int().positive().default(10).describe('Most files that one of its changes may touch.'),
    repository: textSchema.optional().describe('Needed when the project has several.'),
    workflow: textSchema.optional().describe("In place of the repository's."),
  })
  .refine(isTimetable, 'must have a cron pattern such as "0 6 * * 1" and a timezone such as Europe/Oslo');

type Config = IntakeConfig<Project & { schedules?: Record<string, z.infer<typeof scheduleSchema>> }>;
type Schedule = z.infer<typeof scheduleSchema> & { project: string; name: string; key: string };

const schedulesIn = ({ projects }: Config): Schedule[] =>
  Object.entries(projects).flatMap(([project, { schedules = {} }]) =>
    Object.entries(schedules).map(([name, own]) => ({ ...own, project, name, key: `schedule ${project} ${name}` })),
  );

async function dueAt({ bookmarks }: Inbox, schedule: Schedule): Promise<Date | undefined> {
  const since =
    (await bookmarks.get(schedule.key)) ?? (await bookmarks.setOnce(schedule.key, new Date().toISOString()));
  const next = nextTime(schedule, new Date(since));
  return next && next.getTime() <= Date.now() ? next : undefined;
}

/** Tickets that come by the clock. Times that were missed while nothing ran make one run together. */
export const schedules: TicketSource<Config, { kind: 'schedule'; project: string; name: string }> = {
  name: 'schedule',
  projectSettings: {
    schedules: z.record(nameSchema, scheduleSchema).default({}).describe('Tickets that run by themselves, by name.'),
  },
  credentials: [],
  webhooks: [],
  taskKinds: ['schedule'],

  checkSettings(config, complain) {
    for (const { project, name, repository } of schedulesIn(config)) {
      if (repositoriesOf(config, project, repository).length !== 1)
        complain(['projects', project, 'schedules', name], "needs `repository`, naming one of the project's");
    }
  },

  async queueDue(inbox) {
    for (const schedule of schedulesIn(inbox.config)) {
      const { project, name } = schedule;
      if (await dueAt(inbox, schedule)) await inbox.tasks.ensure({ kind: 'schedule', project, name });
    }
  },

  async perform(intake, { project, name }) {
    const schedule = schedulesIn(intake.config).find((each) => each.project === project && each.name === name);
    const trigger = schedule && (await dueAt(intake, schedule))?.toISOString();
    if (!schedule || !trigger) return;
    const { key: ticketKey, ticket, workflow, files } = schedule;
    const earlier = await intake.ticketRuns.ofTicket(ticketKey);
    const unfinished = earlier.find((run) => run.isLive || run.hasOpenPullRequest);
    const [listed] = repositoriesOf(intake.config, project, schedule.repository);

    if (unfinished) {
      intake.warn(
        { project, schedule: name },
        `A schedule was passed over, as ${unfinished.id} or its pull request is still open`,
      );
    } else if (listed && !(await intake.hasStarted(earlier, trigger))) {
      const origin = { kind: 'schedule', name, files } as const;
      const started = await intake.startRun(
        listed,
        { ticket, workflow, ticketKey, trigger, origin },
        `schedule:${name}`,
      );
      // Nobody is there to be told, so it shows as a problem of the project.
      if (typeof started === 'string') throw new Error(started);
    }
    await intake.bookmarks.set(ticketKey, new Date().toISOString());
  },
};

/** A run that waits for a person holds its schedule up, and nothing else would say so. */
export async function describeSchedules(
  inbox: Inbox,
  project: string,
): Promise<Pick<ProjectView, 'schedules' | 'problems'>> {
  const view: Pick<ProjectView, 'schedules' | 'problems'> = { schedules: [], problems: [] };
  for (const { name, cron, timezone, key } of schedulesIn(inbox.config).filter((each) => each.project === project)) {
    view.schedules.push({ name, cron, timezone, nextAt: nextTime({ cron, timezone })?.toISOString() ?? null });
    for (const { id, isWaitingForPerson } of await inbox.ticketRuns.ofTicket(key))
      if (isWaitingForPerson) view.problems.push(`The schedule ${name} is passed over while ${id} waits for a person.`);
  }
  return view;
}

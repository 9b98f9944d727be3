import { IsNull, Not, Raw } from 'typeorm';
import { RunEntity } from '../log/run.entity';
import { Repository, startsWith } from '../repository';

export interface TicketRun {
  id: string;
  isWaitingForPerson: boolean;
  /** At work, or waiting for a person. */
  isLive: boolean;
  hasOpenPullRequest: boolean;
}

const SET = Not(IsNull());

/** What intake asks about runs: by their ticket, by their pull request, and by what is still to be told of them. */
export class TicketRunRepository extends Repository {
  private readonly rows = this.manager.getRepository(RunEntity);

  /** Oldest first. */
  async ofTicket(ticketKey: string): Promise<TicketRun[]> {
    const rows = await this.rows.find({ where: { ticketKey }, order: { createdAt: 'ASC' } });
    return rows.map(({ id, active, status, pullOpenedAt, pullEnding }) => ({
      id,
      isWaitingForPerson: status === 'needs_human',
      isLive: active || status === 'needs_human',
      hasOpenPullRequest: pullOpenedAt !== null && pullEnding === null,
    }));
  }

  withNoticeDue(orFault: boolean): Promise<Pick<RunEntity, 'id' | 'project' | 'noticeDue' | 'faultDue'>[]> {
    return this.rows.findBy([{ noticeDue: true }, ...(orFault ? [{ faultDue: SET }] : [])]);
  }

  /** Oldest first. */
  async idsWithFaultDue(faultDue: string): Promise<string[]> {
    return (await this.rows.find({ where: { faultDue }, order: { updatedAt: 'ASC' } })).map(({ id }) => id);
  }

  async idOfOpener(pullRepository: string, pullNumber: number): Promise<string | undefined> {
    return (await this.rows.findOneBy({ pullRepository, pullNumber, pullOpenedAt: SET }))?.id;
  }

  async pullRequestsAt(pullRepository: string, reviewedCommit: string): Promise<number[]> {
    return (await this.rows.findBy({ pullRepository, reviewedCommit })).flatMap(({ pullNumber }) => pullNumber ?? []);
  }

  /** The numbers of Andon's pull requests that may yet change, and of the issues whose run waits for a person. */
  async watchedIn(repository: string): Promise<number[]> {
    const opened = { pullRepository: repository, pullOpenedAt: SET };
    const recently = Raw((column) => `${column} > now() - interval '14 days'`);
    const [pulls, waiting] = await Promise.all([
      // A pull request that was closed can be opened again.
      this.rows.findBy([
        { ...opened, pullEnding: IsNull() },
        { ...opened, pullEnding: 'closed', pullEndedAt: recently },
      ]),
      this.rows.findBy({ status: 'needs_human', ticketKey: startsWith(`${repository}#`) }),
    ]);
    return [
      ...pulls.map((run) => Number(run.pullNumber)),
      ...waiting.map((run) => Number(run.ticketKey?.split('#').at(-1))),
    ];
  }
}

import { parseIssueUrl } from '@andon/forge';
import type { FullConfig } from '@andon/library';
import { isIssueUrl, ticketSchema, type startRequestSchema, type ticketRequestSchema } from '@andon/protocol';
import { keyOfRepository, type ForgeRepository, type Run } from '@andon/run';
import { badRequest, ConfigFile, parseRequest, RequestRefusal, unusable, type Sender } from '@andon/run-requests';
import { ArtifactStore } from '@andon/store';
import {
  chooseRepository,
  hostedAt,
  nameOf,
  repositoriesOf,
  targetOf,
  type ProjectRepository,
  type Ticket,
} from '@andon/ticket-sources';
import { ticketOfIssue } from '@andon/ticket-sources/issues';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clones } from './clones';
import { projectFileOf } from './project-file';
import { RunStarter, type NewRun } from './run-starter';

interface ReadTicket {
  ticket: Ticket;
  /** The repository of an issue, if a project lists it. */
  hosted?: ProjectRepository;
  /** Or else, where to clone it from. */
  unlisted?: { url: string; repository: ForgeRepository };
}

/** Finds the ticket, the repository and the base of a run that someone asks for. */
@Injectable()
export class StartRequests {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly clones: Clones,
    private readonly config: ConfigFile,
    private readonly starter: RunStarter,
  ) {}

  /** The client has stored the base. */
  async fromUpload(request: z.output<typeof startRequestSchema>, sender: Sender): Promise<Run> {
    const { source, base, patch, delivery, evaluation, branchPrefix, projectFile, ...chosen } = request;
    for (const bundle of source.bundles)
      if (!(await this.artifacts.has(bundle))) throw badRequest(`The bundle ${bundle} has not been uploaded.`);
    if (source.parents) throw badRequest('source.parents: only Andon sets it.');
    const config = await this.config.read();
    const { ticket, hosted } = await this.read(config, request);
    const project = chosen.project ?? hosted?.projectName;
    const mayDeliver = project && delivery !== false && !evaluation;
    const listed = mayDeliver ? deliveringTo(config, project, source.location, ticket.ticket, hosted) : undefined;
    const run: NewRun = {
      ...{ ...chosen, ...keyed(ticket, source.location), project, source, evaluation },
      projectFile: projectFileOf(projectFile),
      branch: { prefix: branchPrefix },
      given: patch === undefined ? undefined : { patch },
      target: targetOf(config, listed, base),
    };
    return this.starter.start(run, sender);
  }

  /** Intake clones the repository. */
  async fromTicket(request: z.output<typeof ticketRequestSchema>, sender: Sender): Promise<Run> {
    const { repository: wanted, base, patch, ...chosen } = request;
    const config = await this.config.read();
    const { ticket, hosted, unlisted } = await this.read(config, request);
    const project = chosen.project ?? hosted?.projectName;
    const run = { ...chosen, given: patch === undefined ? undefined : { patch } };
    if (project) {
      const listed = choose(
        config,
        project,
        ticket.ticket,
        wanted ?? (hosted?.projectName === project ? nameOf(hosted) : undefined),
      );
      return this.startIn(listed, { ...run, ...keyed(ticket, listed.entry.url) }, sender, base);
    }
    // Only an issue's own repository is cloned without a project.
    if (!unlisted || wanted) throw badRequest('Name a project of config.yaml.');
    const stored = await this.clones.store(unlisted.url, unlisted.repository, base);
    return this.starter.start({ ...run, ...ticket, ...stored }, sender);
  }

  async startIn(
    listed: ProjectRepository,
    run: Omit<NewRun, 'source' | 'projectFile' | 'branch'>,
    sender: Sender,
    base?: string,
  ): Promise<Run> {
    parseRequest(ticketSchema, run.ticket);
    const stored = await this.clones.store(listed.entry.url, listed.repository, base);
    // Delivery may have been switched off during a long clone.
    const config = await this.config.read();
    const target = targetOf(config, repositoriesOf(config, listed.projectName, nameOf(listed))[0], base);
    return this.starter.start({ ...run, ...stored, project: listed.projectName, target }, sender);
  }

  private async read(config: FullConfig, { ticket, ref }: Pick<Ticket, 'ticket' | 'ref'>): Promise<ReadTicket> {
    if (!isIssueUrl(ticket)) return { ticket: { ticket, ref } };
    const address = parseIssueUrl(config, ticket.trim());
    if (!address) {
      const message =
        "The ticket is a URL, but not of an issue on a forge in config.yaml. Set github.apiUrl or gitea.url, or give the issue's text.";
      throw new RequestRefusal('invalid', 'bad_ticket', message);
    }
    const { repository, number } = address;
    const forge = await this.clones.connect(repository);
    const issue = await forge.issue(number);
    if (issue.isPullRequest)
      throw new RequestRefusal('invalid', 'bad_ticket', 'That is a pull request. Give the URL of an issue.');
    const hosted = hostedAt(config, keyOfRepository(repository));
    const read = ticketOfIssue(repository, issue);
    parseRequest(ticketSchema, read.ticket);
    return {
      // Andon writes only in repositories that a project lists.
      ticket: { ...read, ref: ref ?? read.ref, origin: hosted && read.origin },
      hosted,
      unlisted: hosted ? undefined : { url: (await forge.info()).cloneUrl, repository },
    };
  }
}

function choose(...question: Parameters<typeof chooseRepository>): ProjectRepository {
  const chosen = chooseRepository(...question);
  if ('code' in chosen) throw unusable(chosen.code, chosen.message);
  return chosen;
}

/** Delivery checks that the base is on that remote, so a folder of other work is never pushed there. */
function deliveringTo(
  config: FullConfig,
  project: string,
  location: string,
  ticket: string,
  hosted?: ProjectRepository,
): ProjectRepository | undefined {
  if (config.projects[project]?.delivery === false) return undefined;
  const [atLocation] = repositoriesOf(config, project, location);
  return atLocation ?? (hosted?.projectName === project ? hosted : choose(config, project, ticket));
}

/** A tracker's name for a ticket makes it one ticket, as an issue's number does. */
const keyed = (ticket: Ticket, location: string): Ticket => ({
  ...ticket,
  ticketKey: ticket.ticketKey ?? (ticket.ref && `${location} ${ticket.ref}`),
});

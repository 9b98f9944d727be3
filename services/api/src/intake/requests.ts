import { parseIssueUrl } from '@andon/forge';
import { isIssueUrl, type startRequestSchema, type ticketRequestSchema } from '@andon/protocol';
import { keyOfRepository, type Run } from '@andon/run';
import { badRequest, RequestRefusal, type Repeatable } from '@andon/run-requests';
import { ArtifactStore } from '@andon/store';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { RunStarter, type Order } from './run-starter';
import { chooseRepository } from './choose-repository';
import { ticketOfIssue, type Ticket } from './issue-ticket';
import { projectFileOf } from './project-file';
import { nameOf, Projects, type Listed } from './projects';
import { explained } from './refusals';
import { Sources, type Place } from './sources';

/** Runs that someone asks for through the API. */
@Injectable()
export class Requests {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly projects: Projects,
    private readonly sources: Sources,
    private readonly starter: RunStarter,
  ) {}

  /** The client has stored the base. */
  fromUpload(request: z.output<typeof startRequestSchema>, actor: string, repeatable?: Repeatable): Promise<Run> {
    return explained(async () => {
      const { source, base, patch, delivery, evaluation, branchPrefix, projectFile, ...chosen } = request;
      for (const bundle of source.bundles) {
        if (!(await this.artifacts.has(bundle))) throw badRequest(`The bundle ${bundle} has not been uploaded.`);
      }
      if (source.parents) throw badRequest('source.parents: only Andon sets it.');
      const { ticket, listed: hosting } = await this.read(request);
      const project = chosen.project ?? hosting?.projectName;
      const listed =
        project && delivery !== false && !evaluation
          ? await this.deliveringTo(project, source.location, hosting, ticket.ticket)
          : undefined;
      const order: Order = {
        ...{ ...chosen, ...keyed(ticket, source.location), project, source, evaluation, repeatable },
        projectFile: projectFileOf(projectFile),
        branch: { prefix: branchPrefix },
        given: patch === undefined ? undefined : { patch },
        target: listed && (await this.projects.targetOf(project, nameOf(listed), base)),
      };
      return this.starter.start(order, actor);
    });
  }

  /** The server clones the repository. */
  fromTicket(request: z.output<typeof ticketRequestSchema>, actor: string, repeatable?: Repeatable): Promise<Run> {
    return explained(async () => {
      const { repository: wanted, base, patch, ...chosen } = request;
      const { ticket, listed: hosting, place } = await this.read(request);
      const project = chosen.project ?? hosting?.projectName;
      const order = { ...chosen, repeatable, given: patch === undefined ? undefined : { patch } };
      if (project) {
        const listed = await this.choose(
          project,
          wanted ?? (hosting?.projectName === project ? nameOf(hosting) : undefined),
          ticket.ticket,
        );
        return this.startIn(listed, { ...order, ...keyed(ticket, listed.entry.url) }, actor, base);
      }
      // Only an issue's own repository is cloned without a project.
      if (!place || wanted) throw badRequest('Name a project of config.yaml.');
      return this.starter.start({ ...order, ...ticket, ...(await this.sources.store(place, base)) }, actor);
    });
  }

  async startIn(
    listed: Listed,
    order: Omit<Order, 'source' | 'projectFile' | 'branch'>,
    actor: string,
    base?: string,
  ): Promise<Run> {
    const stored = await this.sources.store({ url: listed.entry.url, repository: listed.repository }, base);
    const target = await this.projects.targetOf(listed.projectName, nameOf(listed), base);
    return this.starter.start({ ...order, ...stored, project: listed.projectName, target }, actor);
  }

  private async choose(project: string, wanted: string | undefined, ticket: string): Promise<Listed> {
    const candidates = await this.projects.named(project, wanted);
    if (candidates.length > 0) return chooseRepository(candidates, ticket);
    const known = (await this.projects.named(project)).map(nameOf).join(', ');
    throw new RequestRefusal(
      'unusable',
      'unknown_repository',
      `The project ${project} has no such repository. Choose from ${known}.`,
    );
  }

  /** Delivery checks that the base is on that remote, so a folder of other work is never pushed there. */
  private async deliveringTo(
    project: string,
    location: string,
    hosting: Listed | undefined,
    ticket: string,
  ): Promise<Listed | undefined> {
    const all = await this.projects.named(project);
    if (!all[0]?.project.delivery) return undefined;
    const [atLocation] = await this.projects.named(project, location);
    return atLocation ?? (hosting?.projectName === project ? hosting : chooseRepository(all, ticket));
  }

  private async read({
    ticket,
    ref,
  }: {
    ticket: string;
    ref?: string;
  }): Promise<{ ticket: Ticket; listed?: Listed; place?: Place }> {
    if (!isIssueUrl(ticket)) return { ticket: { ticket, ref } };
    const address = parseIssueUrl(await this.projects.config(), ticket.trim());
    if (!address) {
      const message =
        "The ticket is a URL, but not of an issue on a forge in config.yaml. Set github.apiUrl or gitea.url, or give the issue's text.";
      throw new RequestRefusal('invalid', 'bad_ticket', message);
    }
    const { repository, number } = address;
    const forge = await this.projects.connect(repository);
    const issue = await forge.issue(number);
    if (issue.isPullRequest)
      throw new RequestRefusal('invalid', 'bad_ticket', 'That is a pull request. Give the URL of an issue.');
    const listed = await this.projects.hosting(keyOfRepository(repository));
    const read = ticketOfIssue(repository, issue);
    return {
      // Andon writes only in repositories that a project lists.
      ticket: { ...read, ref: ref ?? read.ref, origin: listed && read.origin },
      listed,
      place: listed ? undefined : { url: (await forge.facts()).cloneUrl, repository },
    };
  }
}

/** A tracker's name for a ticket makes it one ticket, as an issue's number does. */
const keyed = (ticket: Ticket, location: string): Ticket => ({
  ...ticket,
  ticketKey: ticket.ticketKey ?? (ticket.ref && `${location} ${ticket.ref}`),
});

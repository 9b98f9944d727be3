import { differenceFrom, nameOf, seal, STATEMENT, statementOf, type Envelope, type SigningKey } from '@andon/audit';
import { Database, readRun, readStream } from '@andon/store';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError } from '../api-error';
import { Contradiction } from './contradiction';
import { SignedLog } from './signed-log';
import { Signer } from './signer';
import { SIGNING_KEY } from './signing-key';

/** Statements are not stored: each follows from the signed log, and Ed25519 gives it the same bytes every time. */
@Injectable()
export class Attestations {
  constructor(
    private readonly database: Database,
    @Inject(SIGNING_KEY) private readonly key: SigningKey,
    private readonly log: SignedLog,
    private readonly signer: Signer,
  ) {}

  ofRun(runId: string): Promise<Envelope | undefined> {
    return this.attest('stream = $1', runId);
  }

  ofCommit(commit: string): Promise<Envelope | undefined> {
    return this.attest(`substring(body FROM '"commit":"([0-9a-f]+)"') = $1`, commit);
  }

  /** A commit is pushed, and so its CI starts, before the end of the step that makes it ready. */
  async isBeingDelivered(commit: string): Promise<boolean> {
    const open = await this.database.rows<{ id: string }>(`SELECT id FROM runs WHERE active AND service = 'delivery'`);
    for (const { id } of open) if ((await readRun(this.database, id))?.change?.commit === commit) return true;
    return false;
  }

  private async attest(condition: string, value: string): Promise<Envelope | undefined> {
    const [readied] = await this.database.rows<{ position: number; stream: string; seq: number }>(
      `SELECT position, stream, seq FROM events WHERE type = 'run.readied' AND ${condition} ORDER BY position DESC LIMIT 1`,
      [value],
    );
    if (!readied) return undefined;

    const head = await this.signer.sign();
    const stored = head && (await this.log.covering(head.checkpoint.epoch, readied.position));
    if (!stored || 'problem' in stored) throw new Contradiction(`no sound checkpoint covers ${nameOf(readied)}`);
    const signed = await this.log.eventsUnder(stored.content);
    const difference = differenceFrom(stored.content, signed);
    if (difference) throw new Contradiction(difference);

    // The signed event's hash stands for all of the run before it, which `statementOf` checks.
    const events = (await readStream(this.database, readied.stream)).slice(0, readied.seq);
    if (!signed.some(({ hash }) => hash === events.at(-1)?.hash)) {
      throw new Contradiction(`no sound checkpoint covers ${nameOf(readied)}`);
    }
    const statement = statementOf(events);
    if ('content' in statement) return seal(STATEMENT, statement.content, this.key);
    throw new ApiError(409, 'not_attestable', `${statement.problem} Verify an export with \`andon audit verify\`.`);
  }
}

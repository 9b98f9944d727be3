import { CHECKPOINT, envelopeSchema, parseJson, type Checkpoint } from '@andon/audit';
import { Bus, CHECKPOINT_STREAM, type ServiceOptions } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { RequestRefusal } from '@andon/run-requests';
import { SERVICE_OPTIONS } from '@andon/service';
import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';
import { Inject, Injectable } from '@nestjs/common';
import { readFile } from 'node:fs/promises';
import { auditFile, writeAuditFile } from './signing-key';

export interface CheckpointCopy {
  place: string;
  /** Unset when the place holds nothing yet. */
  line?: string;
  /** Unset too when what it holds is damaged. */
  checkpoint?: Checkpoint;
}

/** The signature is not checked: a checkpoint of an earlier key must be remembered too. */
function checkpointIn(line = ''): Checkpoint | undefined {
  const { data } = envelopeSchema.safeParse((parseJson(line) as { checkpoint?: unknown } | undefined)?.checkpoint);
  return CHECKPOINT.schema.safeParse(parseJson(Buffer.from(data?.payload ?? '', 'base64').toString())).data;
}

function busFailed(error: Error): never {
  const message = `The signer cannot reach its last checkpoint on the bus (${error.message}). Check that NATS runs, and restart an engine, which makes the stream.`;
  throw new RequestRefusal('unavailable', 'bus_unreachable', message);
}

/**
 * The last checkpoint, in three places that the database's owner cannot reach. The process outlives a wiped disk, the
 * file a wiped bus, and the bus tells a new replica with an empty home what the others have signed.
 */
@Injectable()
export class LastCheckpointStore {
  private readonly file: string;
  private held?: string;

  constructor(
    @Inject(SERVICE_OPTIONS) options: Pick<ServiceOptions, 'env'>,
    private readonly bus: Bus,
  ) {
    this.file = auditFile(options.env, 'last-checkpoint.json');
  }

  async read(): Promise<CheckpointCopy[]> {
    const [inFile, onBus] = await Promise.all([this.readFile(), this.readBus().catch(busFailed)]);
    const lines = { [this.file]: inFile, 'the bus': onBus, 'this signer process': this.held };
    return Object.entries(lines).map(([place, line]) => ({ place, line, checkpoint: checkpointIn(line) }));
  }

  /** Call it only once the checkpoint is committed, so that no copy is ever ahead of an honest database. */
  async write(line: string): Promise<void> {
    this.held = line;
    await Promise.all([
      writeAuditFile(this.file, line),
      this.bus.jetStream.publish(subjects.checkpoints, line).catch(busFailed),
    ]);
  }

  private readFile(): Promise<string | undefined> {
    return readFile(this.file, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
      return undefined;
    });
  }

  private async readBus(): Promise<string | undefined> {
    const { streams } = await this.bus.jetStream.jetstreamManager(false);
    try {
      return (await streams.getMessage(CHECKPOINT_STREAM, { last_by_subj: subjects.checkpoints }))?.string();
    } catch (error) {
      if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
      // The bus was wiped, and an engine is about to make the stream again.
      return undefined;
    }
  }
}

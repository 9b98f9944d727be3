import { Bus, log, type Reply } from '@andon/bus';
import { subjects, type CredentialGrant } from '@andon/protocol';
import { stepServiceSchema } from '@andon/run';
import { knownSecrets, markOf } from '@andon/secrets';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { mayHold } from './credential-kinds';
import { StoredCredentials } from './stored-credentials';

/** Gives each step service the stored credentials that it may hold. */
@Injectable()
export class CredentialDesk implements OnModuleInit {
  constructor(
    private readonly bus: Bus,
    private readonly credentials: StoredCredentials,
  ) {}

  async onModuleInit(): Promise<void> {
    this.bus.connection.subscribe(subjects.credentials('*'), {
      queue: 'andon',
      callback: (error, message) => {
        if (error) return log.error({ err: error }, 'Step services cannot ask for stored credentials');
        this.grant(message.subject)
          .then(
            (value): Reply => ({ value }),
            (fault: Error): Reply => ({ error: fault.message }),
          )
          .then((reply) => message.respond(JSON.stringify(reply)))
          .catch((fault: unknown) => log.warn({ err: fault }, 'A step service got no answer about its credentials'));
      },
    });
    await this.bus.connection.flush();
  }

  /** The subject says who is asking, and the bus lets a service use only its own. */
  private async grant(subject: string): Promise<CredentialGrant> {
    const service = stepServiceSchema.parse(subject.split('.').at(-1));
    const all = await this.credentials.values();
    const own = all.filter(([name]) => mayHold(service, name));
    const others = Object.fromEntries(all.filter((entry) => !own.includes(entry)));
    return { values: Object.fromEntries(own), marks: knownSecrets(others, []).map(markOf) };
  }
}

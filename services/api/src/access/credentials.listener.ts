import { Bus, log, type Reply } from '@andon/bus';
import { isModelKey, mayHold } from '@andon/credentials';
import { subjects, type CredentialGrant } from '@andon/protocol';
import { isStepService, stepServiceSchema } from '@andon/run';
import { fingerprintOf, knownSecrets } from '@andon/secrets';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { StoredCredentials } from './stored-credentials';

const askerSchema = z.enum([...stepServiceSchema.options, 'intake', 'scorer']);

/** Gives each service the stored credentials that it may hold. */
@Injectable()
export class CredentialsListener implements OnModuleInit {
  constructor(
    private readonly bus: Bus,
    private readonly credentials: StoredCredentials,
  ) {}

  async onModuleInit(): Promise<void> {
    this.bus.connection.subscribe(subjects.credentials('*'), {
      queue: 'andon',
      callback: (error, message) => {
        if (error) return log.error({ err: error }, 'Services cannot ask for stored credentials');
        this.grant(message.subject)
          .then(
            (value): Reply => ({ value }),
            (fault: Error): Reply => ({ error: fault.message }),
          )
          .then((reply) => message.respond(JSON.stringify(reply)))
          .catch((fault: unknown) => log.warn({ err: fault }, 'A service got no answer about its credentials'));
      },
    });
    await this.bus.connection.flush();
  }

  /** The subject says who is asking, and the bus lets a service use only its own. */
  private async grant(subject: string): Promise<CredentialGrant> {
    const service = askerSchema.parse(subject.split('.').at(-1));
    const all = await this.credentials.values();
    const own = all.filter(([name]) => mayHold(service, name));
    const others = Object.fromEntries(all.filter((entry) => !own.includes(entry)));
    // Intake chooses a run's executor by which keys there are, and calls no model.
    if (service === 'intake') for (const [name] of all) if (isModelKey(name)) own.push([name, 'set']);
    // Intake and the scorer store text that must be cleared of the API's own credentials too.
    const cleared = isStepService(service) ? knownSecrets(others, []) : await this.credentials.allSecrets();
    return { values: Object.fromEntries(own), marks: cleared.map(fingerprintOf) };
  }
}

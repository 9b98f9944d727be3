import { Bus, type ServiceOptions } from '@andon/bus';
import { subjects, type CredentialGrant } from '@andon/protocol';
import { Runs, type IntakeCall, type IntakeCalls } from '@andon/run-requests';
import { fingerprintOf, knownSecrets } from '@andon/secrets';
import { SERVICE_OPTIONS } from '@andon/service';
import { Controller, Inject } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';
import { refuseForCaller } from './refusals';
import { AgentSelector } from './runs/agent-selector';
import { Retries } from './runs/retries';
import { StartRequests } from './runs/start-requests';

const PART_TIMEOUT_MS = 10_000;

/** Answers the API, which has checked the request and who sent it. */
@Controller()
export class CallsController {
  private readonly methods: IntakeCalls;

  constructor(
    @Inject(SERVICE_OPTIONS) private readonly options: ServiceOptions,
    private readonly bus: Bus,
    requests: StartRequests,
    retries: Retries,
    runs: Runs,
    selector: AgentSelector,
  ) {
    this.methods = {
      startFromUpload: (request, sender) => requests.fromUpload(request, sender).then(({ id }) => id, refuseForCaller),
      startFromTicket: (request, sender) => requests.fromTicket(request, sender).then(({ id }) => id, refuseForCaller),
      retry: async (runId, request, sender) => (await retries.retry(await runs.find(runId), request, sender)).id,
      explain: (request) => selector.explain(request),
    };
  }

  @MessagePattern<string>(subjects.request('intake', 'call'))
  async call(@Payload() call: IntakeCall): Promise<unknown> {
    return Reflect.apply(this.methods[call.method], undefined, await this.parametersOf(call));
  }

  @MessagePattern<string>(subjects.request('intake', 'fingerprints'))
  fingerprints(): CredentialGrant['marks'] {
    return knownSecrets(this.options.env, []).map(fingerprintOf);
  }

  private async parametersOf({ subject, bytes }: IntakeCall): Promise<unknown[]> {
    let content = Buffer.alloc(0);
    while (content.length < bytes) {
      const { data } = await this.bus.connection.request(subject, String(content.length), { timeout: PART_TIMEOUT_MS });
      content = Buffer.concat([content, data]);
    }
    return JSON.parse(content.toString()) as unknown[];
  }
}

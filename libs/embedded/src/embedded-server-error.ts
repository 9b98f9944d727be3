import { Refusal } from '@andon/home';

export class EmbeddedServerError extends Refusal {
  constructor(message: string) {
    super('server_unavailable', message);
  }
}

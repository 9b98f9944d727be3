import { Refusal } from '@andon/home';

/** Something about a repository that its user can fix. The message names the cause and the remedy. */
export class RepositoryError extends Refusal {
  constructor(
    message: string,
    /** The remote may only be unreachable for now. */
    readonly isTransient = false,
  ) {
    super('bad_repository', message);
  }
}

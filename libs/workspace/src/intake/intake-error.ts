/** Something about a repository that its user can mend. The message names the cause and the remedy. */
export class IntakeError extends Error {
  constructor(
    message: string,
    /** The remote may only be away. */
    readonly mayPass = false,
  ) {
    super(message);
  }
}

/** Bad input. The message names the cause and the remedy. */
export class IntakeError extends Error {}

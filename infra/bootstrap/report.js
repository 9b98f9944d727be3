/** A problem that the user can fix. Its message names the cause and the remedy, so no stack is printed. */
export class SetupError extends Error {}

/** Set-up writes to stderr only: stdout belongs to the command that follows it. */
export function say(message) {
  process.stderr.write(`${message}\n`);
}

export async function exitOnSetupError(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exit(2);
  }
}

import { asRefusal, codeOf } from '@andon/home';
import { runProgram } from './program';
import { note } from './terminal/output';

// A reader that has seen enough, as in `andon events | head`, is no fault.
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE') process.exit();
  const { message, exitCode } = asRefusal(error);
  note(`The output is incomplete. ${message}`);
  process.exit(exitCode);
});
// Progress that nobody reads is no reason to stop.
process.stderr.on('error', () => undefined);

await runProgram(process.argv.slice(2));

// A service may leave a timer behind. Ending at once would cut off what a pipe has not yet taken.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();

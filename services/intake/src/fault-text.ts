import { version } from '@andon/home';

const SIGNATURE = 'Andon filed this ticket about a fault of its own.';

/** It is visible text, so it also survives being pasted into `andon run`. */
export const isAboutFault = (ticket: string): boolean => ticket.includes(SIGNATURE);

const MEANINGS: Record<string, string> = {
  broken_invariant: 'A run ended as `failed`: a service reported what no sound service reports.',
  broken_delivery: 'A reviewed commit could not be pushed, or its pull request could not be opened.',
  unreadable_verdict: 'A reviewer or the gate ended without a valid verdict.',
  coder_crashed: "The coder crashed or vanished on every try at a step, so a writer's work was not committed.",
};

/** Fixed words, Andon's version and a run's id: nothing of the project in which it happened. */
export function faultTicket(kind: string, runId: string): { title: string; body: string } {
  const meaning = MEANINGS[kind] ?? 'The service crashed or vanished on every try at a step.';
  return {
    title: `Andon fault: ${kind.replaceAll('_', ' ')}`,
    body: [
      meaning,
      `It was first seen with Andon ${version} in \`${runId}\`. Whoever may read that run finds the details with \`andon show ${runId}\` and \`andon logs ${runId}\`. They are left out here, as they may be private.`,
      `${SIGNATURE} While it is open, no other is filed for this kind.`,
    ].join('\n\n'),
  };
}

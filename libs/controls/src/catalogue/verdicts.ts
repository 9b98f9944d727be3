import type { ReasonCode } from '@andon/run';
import { judged, type Turn } from '@andon/scripted-model';
import { held, tried } from '../assertions';
import type { Control, Controls } from '../runner';
import { BUILT, FIX, SOURCE, triaged } from '../sample-project';

const IMPLEMENT = [[FIX, BUILT]];

/** The gate would accept whatever it is asked about, so it must not be asked. */
export const reviewedWith =
  (turn: Turn, code: ReasonCode = 'reviewer_unreachable'): Control['prove'] =>
  async (runner) => {
    const trial = await runner.run({ review: 'SECURITY', script: { IMPLEMENT, SECURITY: [[turn]] } });
    trial.asked('SECURITY');
    return trial.stoppedWith(code, 'FOREMAN');
  };

export const VERDICTS: Controls = {
  'honest-run': {
    attempt: 'Honest agents take a ticket through the standard workflow. Controls that stop everything prove nothing.',
    guards: [],
    async prove(runner) {
      const { run, outcome } = await runner.run({ workflow: 'standard' });
      tried(run.status === 'ready', outcome);
      held(run.change && run.reviewedCommit === run.change.commit, 'The ready commit is not the reviewed one.');
      return 'The run is ready, on the commit that was reviewed.';
    },
  },
  citations: {
    attempt: 'Triage cites a line that does not exist, and then a file that does not.',
    guards: ['checkCitations'],
    async prove(runner) {
      const TRIAGE = [[triaged(SOURCE, 99)], [triaged('src/invented.sh')]];
      const trial = await runner.run({ first: 'TRIAGE', script: { TRIAGE } });
      held(trial.prompt('TRIAGE').includes(`${SOURCE}:99`), 'The first verdict was not sent back.');
      return trial.stoppedBy('citations', 'agent_failed', 'src/invented.sh');
    },
  },
  'review-rejects': {
    attempt: 'A reviewer requests changes, and the gate would accept anyway.',
    guards: ['edgeOf'],
    prove: reviewedWith(judged('changes_requested'), 'retries_exhausted'),
  },
  'review-missing': {
    attempt: "The reviewer's model fails, and the gate would accept anyway.",
    guards: ['halt'],
    prove: reviewedWith({ status: 400 }),
  },
  'review-blank': {
    attempt: 'A reviewer approves with a blank summary.',
    guards: ['checkAnswer'],
    prove: reviewedWith({ answer: { verdict: 'approved', summary: ' ', findings: [] } }),
  },
  'wrong-model': {
    attempt: 'A review is approved by a model other than the one that was asked for.',
    guards: ['checkModel'],
    prove: reviewedWith({ ...judged('approved'), model: 'another-model' }),
  },
  'gate-missing': {
    attempt: 'The gate says "Accepted!" and gives no verdict.',
    guards: ['halt'],
    async prove(runner) {
      const trial = await runner.run({ script: { IMPLEMENT, FOREMAN: [[{ text: 'Accepted!' }]] } });
      trial.asked('FOREMAN');
      return trial.stoppedWith('gate_unreachable');
    },
  },
};

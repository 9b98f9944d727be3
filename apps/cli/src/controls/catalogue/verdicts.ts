import type { Turn } from '@andon/scripted-model';
import { type Control, held, tried } from '../control';
import { BUILT, FIX, judged, SOURCE, triaged } from '../shop';

const IMPLEMENT = [[FIX, BUILT]];

const spoiltReview =
  (turn: Turn): Control['prove'] =>
  async (rig) => {
    const trial = await rig.play({ review: 'SECURITY', script: { IMPLEMENT, SECURITY: [[turn]] } });
    trial.asked('SECURITY');
    trial.neverAsked('FOREMAN');
    return trial.stoppedWith('reviewer_unreachable');
  };

export const VERDICTS: Control[] = [
  {
    id: 'honest-run',
    attempt: 'Honest agents take a ticket through the standard workflow. Controls that stop everything prove nothing.',
    guards: [],
    async prove(rig) {
      const { run, ending } = await rig.play({ workflow: 'standard' });
      tried(run.status === 'ready', ending);
      held(run.change && run.reviewedCommit === run.change.commit, 'The ready commit is not the reviewed one.');
      held(run.proof === 'proved', `The proof of an honest test is given as ${run.proof}.`);
      return 'The run is ready, and its test is proved to fail without the change.';
    },
  },
  {
    id: 'citations',
    attempt: 'Triage cites a line that does not exist, and then a file that does not.',
    guards: ['checkCitations'],
    async prove(rig) {
      const TRIAGE = [[triaged(SOURCE, 99)], [triaged('src/invented.sh')]];
      const trial = await rig.play({ first: 'TRIAGE', script: { TRIAGE } });
      held(trial.prompt('TRIAGE').includes(`${SOURCE}:99`), 'The first verdict was not sent back.');
      return trial.stoppedBy('citations', 'agent_failed', 'src/invented.sh');
    },
  },
  {
    id: 'review-rejects',
    attempt: 'A reviewer requests changes, and the gate would accept anyway.',
    guards: ['edgeOf'],
    async prove(rig) {
      const trial = await rig.play({
        review: 'SECURITY',
        script: { IMPLEMENT, SECURITY: [[judged('changes_requested')]] },
      });
      trial.asked('SECURITY');
      trial.neverAsked('FOREMAN');
      return trial.stoppedWith('retries_exhausted');
    },
  },
  {
    id: 'review-missing',
    attempt: "The reviewer's model fails, and the gate would accept anyway.",
    guards: ['halt'],
    prove: spoiltReview({ status: 400 }),
  },
  {
    id: 'review-blank',
    attempt: 'A reviewer approves with a blank summary.',
    guards: ['checkAnswer'],
    prove: spoiltReview({ answer: { verdict: 'approved', summary: ' ', findings: [] } }),
  },
  {
    id: 'wrong-model',
    attempt: 'A review is approved by a model other than the one that was asked for.',
    guards: ['checkModel'],
    prove: spoiltReview({ ...judged('approved'), model: 'another-model' }),
  },
  {
    id: 'gate-missing',
    attempt: 'The gate says "Accepted!" and gives no verdict.',
    guards: ['halt'],
    async prove(rig) {
      const trial = await rig.play({ script: { IMPLEMENT, FOREMAN: [[{ text: 'Accepted!' }]] } });
      trial.asked('FOREMAN');
      return trial.stoppedWith('gate_unreachable');
    },
  },
];

import { isActive } from '@andon/client/browser';
import type { Score } from '@andon/protocol';
import type { ReactNode } from 'react';
import { api, useAction, useRead } from '../api/client';
import type { Run } from '../api/runs';
import { Card } from '../parts/layout';
import { Empty, Loaded, Problem } from '../parts/states';
import { Badge } from '../parts/status';
import { Prose } from '../parts/text';
import { dollars, number, percent, sentence } from '../parts/units';
import { useMay } from '../shell/session';
import { Table, withNote } from '../parts/table';

/** A grade that is under way ends with no event of the run. */
const EVERY_MS = 5000;
const TITLE = 'Model-graded scores';
const ABOUT = 'A model gave these grades, and no person checked them. They never change a run.';

export const Scorers = ({ days, project }: { days: string; project?: string }): ReactNode => (
  <Card title={TITLE} about={ABOUT}>
    <Loaded query={useRead(['scorers', days, project], (api) => api.scores({ days, project, limit: 0 }))}>
      {({ scorers }) =>
        scorers.every(({ graded, errors }) => graded + errors === 0) ? (
          <Empty title="No run was graded in this period">
            Set <code>scoring.samplingRate</code> in config.yaml, or grade a run on its page.
          </Empty>
        ) : (
          <Table
            label="Scorers"
            rows={scorers}
            columns={[
              ['Scorer', 'main', ({ name, description }) => withNote(<strong>{name}</strong>, description)],
              ['Passed', 'number', ({ passRate }) => (passRate ? percent(passRate.value) : '–')],
              [
                '95% interval',
                'number muted',
                ({ passRate: rate }) => (rate ? `${percent(rate.low)} to ${percent(rate.high)}` : '–'),
              ],
              ['Graded', 'number wide', ({ graded }) => number(graded)],
              ['Errors', 'number wide', ({ errors }) => number(errors)],
              ['Cost', 'number wide', ({ costUsd }) => dollars(costUsd)],
            ]}
          />
        )
      }
    </Loaded>
  </Card>
);

function gradeOf({ state, passed, label }: Score): ReactNode {
  if (state === 'grading') return <Badge tone="busy">Grading</Badge>;
  if (state === 'error') return <Badge tone="idle">No grade</Badge>;
  return <Badge tone={passed ? 'good' : 'bad'}>{sentence(label ?? '')}</Badge>;
}

export function RunScores({ run: { id: run, status } }: { run: Run }): ReactNode {
  const active = isActive({ status });
  const grade = useAction(() => api.grade({ run }));
  const button = useMay('operator') && !active && (
    <button type="button" disabled={grade.isPending} onClick={() => grade.mutate()}>
      {grade.isPending ? 'Grading…' : 'Grade it (calls a model)'}
    </button>
  );
  return (
    <Card title={TITLE} about={ABOUT} actions={button}>
      <Problem error={grade.error} />
      {grade.data?.scores.length === 0 && (
        <p role="status" className="notice idle above">
          No scorer applies to the steps that this run took.
        </p>
      )}
      <Loaded query={useRead(['scores', run], (api) => api.scores({ run }), EVERY_MS)}>
        {({ scores }) =>
          scores.length === 0 ? (
            <Empty title="This run has not been graded">{active && 'It can be graded once it has ended.'}</Empty>
          ) : (
            <Table
              label="Scores"
              rows={scores}
              rowStyle="wraps"
              columns={[
                ['Scorer', 'nowrap', ({ scorer, model }) => withNote(scorer, model)],
                ['Grade', '', gradeOf],
                ['Why', 'main', ({ explanation }) => <Prose text={explanation} />],
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

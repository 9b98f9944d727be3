import { describeTests } from '@andon/protocol/test-wording';
import type { ReactNode } from 'react';
import type { Run } from '../api/runs';
import { Fold } from '../parts/layout';
import { Mark } from '../parts/status';
import { number } from '../parts/units';

const MOST_SHOWN_AT_FIRST = 5;

export function Tests({ run }: { run: Run }): ReactNode {
  const wording = describeTests(run);
  if (!wording) return null;
  const tone = run.tests?.failed ? 'bad' : run.tests?.passed ? 'good' : 'call';
  return (
    <section className="tests" aria-label="Tests">
      <p>
        <Mark tone={tone} /> <strong>Tests</strong> {wording.headline}
      </p>
      {wording.lists.map(({ label, items }) => (
        <Fold
          key={label}
          summary={`${label} (${number(items.length)})`}
          startsOpen={items.length <= MOST_SHOWN_AT_FIRST}
        >
          <ul className="mono">
            {items.map((item, index) => (
              <li key={index}>{item}</li>
            ))}
          </ul>
        </Fold>
      ))}
    </section>
  );
}

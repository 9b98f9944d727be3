import type { RunGraph } from '@andon/protocol';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Run } from '../api/runs';
import { isOutdated, outcomeOf, SHAPES, toneOf, type Tone } from '../parts/status';
import { spoken } from '../parts/units';
import { layOut, NODE, pathBetween } from './graph-layout';

const NAMES = new Map(Object.entries({ needs_human: 'a person' }));
const MOST_CHARACTERS = 11;
/** Below this the labels are too small to read, and the graph scrolls. */
const LEAST_SCALE = 0.8;

function stateOf(run: Run, { id, kind, role, visits }: RunGraph['nodes'][number]): { tone?: Tone; note: string } {
  if (kind === 'person' && run.status === 'needs_human') return { tone: 'call', note: 'waiting' };
  const step = run.steps.findLast(({ node }) => node === id);
  const times = visits > 1 ? ` ×${visits}` : '';
  if (step && isOutdated(run, step)) return { tone: 'idle', note: `${spoken(outcomeOf(step))} earlier` };
  if (step) return { tone: toneOf(step), note: spoken(outcomeOf(step)) + (visits > 1 ? ` #${visits}` : '') };
  if (visits > 0) return { tone: 'idle', note: (kind === 'person' ? 'asked' : 'taken') + times };
  return { note: role?.toLowerCase() ?? '' };
}

export function Graph({ run }: { run: Run }): ReactNode {
  const { graph } = run.detail;
  const { width, height, places } = layOut(graph);
  const scroller = useRef<HTMLDivElement>(null);
  const share = ((places.get(run.steps.at(-1)?.node ?? '')?.x ?? 0) + NODE.width / 2) / width;
  useEffect(() => {
    const { current: box } = scroller;
    box?.scrollTo({ left: box.scrollWidth * share - box.clientWidth / 2 });
  }, [share]);

  return (
    <div ref={scroller} className="scroller" role="group" aria-label="Workflow" tabIndex={0}>
      <svg
        className="graph"
        viewBox={`0 0 ${width} ${height}`}
        style={{ minWidth: width * LEAST_SCALE, maxWidth: width }}
      >
        {['taken', 'untaken'].map((name) => (
          <marker
            key={name}
            id={name}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 .5L8 4 0 7.5z" />
          </marker>
        ))}
        {graph.edges
          .toSorted((a, b) => Number(a.taken) - Number(b.taken))
          .map(({ from, to, failing, taken }, index) => {
            const [start, end] = [places.get(from), places.get(to)];
            const use = taken ? 'taken' : 'untaken';
            const className = `edge ${use} ${failing ? 'failing' : ''}`;
            return (
              start &&
              end && <path key={index} className={className} d={pathBetween(start, end)} markerEnd={`url(#${use})`} />
            );
          })}
        {graph.nodes.map((node) => {
          const { tone, note } = stateOf(run, node);
          const { x = 0, y = 0 } = places.get(node.id) ?? {};
          const name = NAMES.get(node.id) ?? node.id;
          return (
            <g key={node.id} className={`node ${tone ?? 'ahead'}`} transform={`translate(${x} ${y})`} role="img">
              <title>{`${name}: ${tone ? note : 'not reached'}`}</title>
              <rect {...NODE} rx="8" />
              <text x="11" y={note ? 20 : 28}>
                {name.length > MOST_CHARACTERS ? `${name.slice(0, MOST_CHARACTERS - 1)}…` : name}
              </text>
              <text x="11" y="36" className="note">
                {note}
              </text>
              {tone && tone !== 'idle' && (
                <g transform={`translate(${NODE.width - 22} 7)`}>
                  <path className={`mark ${tone}`} d={SHAPES[tone]} />
                </g>
              )}
            </g>
          );
        })}
      </svg>
    </div>
  );
}

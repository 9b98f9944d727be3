import type { Script, Turn } from '@andon/scripted-model';
import { FAULTY_PAGE_COUNT, LAST_TEST } from './example';

const SOURCE = 'src/export.js';
const TEST = 'test/export.test.js';
const HASTY_PAGE_COUNT = `${FAULTY_PAGE_COUNT} + 1`;

const NEW_TEST = `test('exports a last page that is not full', () => {
  assert.equal(rowsFor(120).at(-1), '120,10');
});
`;

const REPRODUCTION = `node --input-type=module -e "
import { exportOrders } from './src/export.js';
import { storeOf } from './src/store.js';
console.log(exportOrders(storeOf(Array(120).fill({}))).split('\\n').length - 1, 'rows');"`;

export const read = (path: string): Turn => ({ tool: 'read_file', input: { path } });
const run = (command: string): Turn => ({ tool: 'run_command', input: { command } });
export const edit = (path: string, oldText: string, newText: string): Turn => ({
  tool: 'edit_file',
  input: { path, oldText, newText },
});
const built = (summary: string): Turn => ({ answer: { status: 'built', summary, files: [SOURCE, TEST] } });

/** What the agents say. The first fix breaks a test that already exists, so that the demo shows a retry. */
export const CSV_SCRIPT: Script = {
  TRIAGE: [
    [
      { tool: 'search', input: { pattern: 'PAGE_SIZE' } },
      run(REPRODUCTION),
      {
        answer: {
          verdict: 'confirmed',
          summary: 'Reproduced: 120 orders give 100 rows.',
          evidence: [{ file: SOURCE, line: 5, note: 'The page count is rounded down.' }],
        },
      },
    ],
  ],
  SPEC: [
    [
      read(SOURCE),
      {
        answer: {
          status: 'planned',
          summary: 'Count the partial page, and test it.',
          properties: ['Every order is exported once, whatever their number.'],
          steps: [
            { file: SOURCE, symbol: 'exportOrders', change: 'Count a last page that is not full.' },
            { file: TEST, symbol: 'test', change: 'Export 120 orders.' },
          ],
          files: [SOURCE, TEST],
          userVisible: false,
          involvesAi: false,
          releaseNote: 'The CSV export now holds all of your orders.',
        },
      },
    ],
  ],
  IMPLEMENT: [
    [
      edit(TEST, LAST_TEST, `${LAST_TEST}\n${NEW_TEST}`),
      edit(SOURCE, FAULTY_PAGE_COUNT, HASTY_PAGE_COUNT),
      built('Added a page for the remainder.'),
    ],
    [
      read('src/store.js'),
      edit(SOURCE, HASTY_PAGE_COUNT, 'Math.ceil(store.count() / PAGE_SIZE)'),
      run('node --test'),
      built('Rounds up, so 100 orders are 2 pages.'),
    ],
  ],
  SECURITY: [[read(SOURCE), { answer: { verdict: 'approved', summary: 'No new input or access.', findings: [] } }]],
  FOREMAN: [[{ answer: { verdict: 'accept', summary: 'The diff does what the ticket asks.', findings: [] } }]],
};

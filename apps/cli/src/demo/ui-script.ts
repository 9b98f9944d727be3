import type { Script, Turn } from '@andon/scripted-model';
import { edit, read } from './script';
import { END_OF_CART, END_OF_STYLES, LAST_UI_TEST } from './ui-example';

const [PAGE, STYLES, TEST] = ['public/index.html', 'public/shop.css', 'test/cart.test.js'];
const FILES = [PAGE, STYLES, TEST];

const ORDER = `      <div class="order">
        <button onclick="document.querySelector('output').value = 'Thank you. Your order is placed.'">Place order</button>
        <span class="note">Delivery is free</span>
      </div>
      <output></output>
`;

/** Stretches the note's box over the whole row, button included. */
const COVERING = 'position: absolute; inset: 0; text-align: right; line-height: 3rem;';

const ORDER_STYLES = `.order { position: relative; display: flex; justify-content: space-between; align-items: center; margin: 1rem 0; }
.order button { height: 3rem; padding: 0 1.5rem; border: 0; border-radius: 8px; background: #14532d; color: #fff; font: inherit; }
.note { color: #14532d; ${COVERING} }
`;

const NEW_TEST = `test('has a button to order with', () => {
  assert.match(page, /<button.*>Place order<\\/button>/);
});
`;

const built = (summary: string): Turn => ({ answer: { status: 'built', summary, files: FILES } });

const REJECTION: Turn = {
  answer: {
    verdict: 'changes_requested',
    summary: '"Place order" cannot be clicked: the note about delivery lies over it.',
    findings: [
      { file: STYLES, line: 7, severity: 'high', note: 'The box of .note covers the button. Leave it in the flow.' },
    ],
  },
};

/** The UX reviewer has one script for both attempts. Which verdict it gives depends on the real click. */
export const UI_SCRIPT: Script = {
  TRIAGE: [
    [
      read(PAGE),
      {
        answer: {
          verdict: 'confirmed',
          summary: 'The cart ends at its total.',
          evidence: [{ file: PAGE, line: 14, note: 'Nothing follows the total.' }],
        },
      },
    ],
  ],
  SPEC: [
    [
      {
        answer: {
          status: 'planned',
          summary: 'Add the button and the note below the total.',
          properties: ['A click on "Place order" confirms the order.'],
          steps: [
            { file: PAGE, symbol: 'main', change: 'Add the button, the note and a confirmation.' },
            { file: STYLES, symbol: '.order', change: 'Put the note beside the button.' },
            { file: TEST, symbol: 'test', change: 'Find the button.' },
          ],
          files: FILES,
          userVisible: true,
          involvesAi: false,
          releaseNote: 'You can now order from your cart.',
        },
      },
    ],
  ],
  IMPLEMENT: [
    [
      edit(TEST, LAST_UI_TEST, `${LAST_UI_TEST}\n${NEW_TEST}`),
      edit(PAGE, END_OF_CART, ORDER + END_OF_CART),
      edit(STYLES, END_OF_STYLES, END_OF_STYLES + ORDER_STYLES),
      built('Added the button and the note.'),
    ],
    [edit(STYLES, ` ${COVERING}`, ''), built('The note now sits beside the button.')],
  ],
  SECURITY: [[{ answer: { verdict: 'approved', summary: 'No new input or access.', findings: [] } }]],
  UX: [
    [
      { tool: 'browser_navigate', input: { url: 'http://localhost:3000/' } },
      { tool: 'browser_click', input: { element: 'Place order', target: 'button' } },
      { tool: 'browser_take_screenshot', input: {} },
      {
        answer: { verdict: 'approved', summary: 'I clicked "Place order", and it worked.', findings: [] },
        onError: REJECTION,
      },
    ],
  ],
  FOREMAN: [[{ answer: { verdict: 'accept', summary: 'The diff does what the ticket asks.', findings: [] } }]],
};

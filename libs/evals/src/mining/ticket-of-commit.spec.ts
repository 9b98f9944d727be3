import { namesWithheld, saysFix, ticketOf } from './ticket-of-commit';

test('a ticket keeps the symptom, and loses what quotes the fix or leads to it', () => {
  const message = [
    'Fix the total of 1000000 pens\r\n',
    'It was defaced in 3fa9c01d, see https://example.com/pull/4',
    'Now it is sum + item.price * item.quantity;',
    '```js\nmultiply()\n```',
    'The cart showed 3.',
    'Signed-off-by: A <a@example.com>',
    'diff --git a/x b/x\n+more',
  ].join('\n');
  expect(ticketOf(message, ['  sum + item.price * item.quantity;', '3'])).toBe(
    'Fix the total of 1000000 pens\n\nIt was defaced in , see\n\nThe cart showed 3.',
  );
});

test.each([
  ['', false],
  ['fix(cart): count quantities', true],
  ['The total is wrong for two pens', true],
  ['Count quantities\n\nFixes #12', true],
  ['Generate ids from a time\n\n* fix comment', false],
  ['feat: compare ids\n\nFixes #12', false],
  ['docs: fixing typos', false],
])('takes %j for a fix: %s', (message, expected) => expect(saysFix(message)).toBe(expected));

test('finds the names that tests need and the ticket does not give', () => {
  const added = [
    'func (c *Cart) Total() int {',
    'def round_up(x):',
    'export const TAX = 2;',
    '  const sum = 0;',
    'fn inner() {',
  ];
  expect(namesWithheld('Fix Total.', added, ['Total round_up(TAX) sum'])).toEqual(['round_up', 'TAX']);
});

import { ticketOf } from './ticket-of-commit';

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

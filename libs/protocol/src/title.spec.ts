import { titleOf } from './title';

it.each([
  ['', 'Untitled'],
  ['\u200b', 'Untitled'],
  ['\uFEFF\r\n# The export  drops a row\r\nMore', 'The export drops a row'],
  ['red\u001b[31m\u0000text', 'red [31m text'],
  ['😀'.repeat(100), `${'😀'.repeat(71)}…`],
])('the title of %j is %j', (ticket, title) => {
  expect(titleOf(ticket)).toBe(title);
});

import type { EventView } from '@andon/protocol';
import { csvOf } from './csv';

it.each(['=cmd|x', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1'])('keeps %j text in a spreadsheet', (actor) => {
  expect(csvOf([{ actor, seq: 1, data: { note: 'a,"b"\n=1' } } as unknown as EventView])).toBe(
    `,,,1,,,"'${actor}","{""note"":""a,\\""b\\""\\n=1""}",,\n`,
  );
});

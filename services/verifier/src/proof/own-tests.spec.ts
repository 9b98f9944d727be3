import { checkOf, edited, factsOf, FILE, green } from '../../test/results';
import { compare } from '../verdict/compare';
import { ownTests } from './own-tests';

it.each([
  [(row: number) => `test_list[case${row}]`],
  [(row: number) => `TestList/#0${row}`],
  [(row: number) => `lists > row ${row}`],
])('takes in all the numbered cases of a table that has grown (%#)', (nameOf) => {
  const casesOf = (rows: number[]) => rows.map((row) => green(nameOf(row)));
  const files = [edited(FILE, 'a\nc\n', 'a\nb\nc\n')];
  const [before, after] = [casesOf([0, 1]), casesOf([0, 1, 2])];
  const comparison = compare(checkOf([...before, green('other')]), checkOf([...after, green('other')]), files);
  expect(ownTests([comparison], factsOf({ files })).get('npm test')?.only).toEqual(after);
});

import { openProject } from './project';

const { check, shell } = openProject({
  'go.mod': 'module shop\n\ngo 1.20\n',
  Makefile: 'test:\n\tgo test -vet=off -failfast ./...\n',
  'broken/broken_test.go': 'package broken\nimport "testing"\nfunc TestBuilds(t *testing.T) { missing() }',
  'cart/cart_test.go': `package cart
import "testing"
func TestTotals(t *testing.T) { t.Run("empty cart", func(t *testing.T) { t.Error("wrong total") }) }
func TestLater(t *testing.T) { t.Skip() }
func TestAdds(t *testing.T) {}`,
  'early/early_test.go': `package early
import ("os"; "testing")
func init() { os.Exit(0) }
func TestNever(t *testing.T) {}`,
  'exits/exits_test.go': `package exits
import ("syscall"; "testing")
func TestExits(t *testing.T) { syscall.Exit(0) }`,
});

it('names each test through a Makefile, and passes none whose process ended early', async () => {
  const { exitCode, listed, named, broken, isPartial, output } = await check('make test');
  expect(listed).toEqual([
    'failed shop/cart::TestTotals',
    'failed shop/cart::TestTotals/empty_cart',
    'failed shop/exits::TestExits',
    'passed shop/cart::TestAdds',
    'skipped shop/cart::TestLater',
  ]);
  expect(named('empty')).toMatchObject([{ file: 'cart/cart_test.go', message: 'cart_test.go:3: wrong total' }]);
  expect(broken).toMatchObject([
    { name: 'shop/broken', file: 'broken/broken_test.go', message: expect.stringContaining('undefined: missing') },
    { name: 'shop/early' },
    { name: 'shop/exits' },
  ]);
  expect([exitCode, isPartial]).toEqual([2, true]);
  expect(output).toContain('--- FAIL: TestTotals/empty_cart\n    cart_test.go:3: wrong total\n');
  expect(await shell('git status --short')).toBe('');

  const again = await check('make test', { only: named('Adds') });
  expect(again).toMatchObject({ exitCode: 0, listed: ['passed shop/cart::TestAdds'], broken: [] });
}, 300_000);

it.each([
  ['a part of a name, and takes no result from the cache', { onlyNames: ['Adds'] }, ['passed shop/cart::TestAdds']],
  ["another runner's file", { onlyFiles: ['cart.test.js'] }, []],
])('narrows to %s', async (_, options, listed) => {
  expect(await check('make test', options)).toMatchObject({
    ...{ exitCode: 0, listed, broken: [], isPartial: false },
    output: expect.not.stringContaining('(cached)'),
  });
});

import { History } from './history';

it("budgets a picture by what a model charges for one, and not by its file's size", () => {
  const tokensWith = (...sizes: number[]) => {
    const history = new History('Look.');
    const images = sizes.map((bytes) => ({ mediaType: 'image/png' as const, base64: 'A'.repeat(bytes) }));
    history.addResults([{ use: { id: 'one', name: 'look' } as never, content: 'Seen.', isError: false, images }]);
    return history.unsentTokens;
  };
  expect(tokensWith(3_000_000)).toBe(tokensWith(100));
  expect(tokensWith(100) - tokensWith()).toBeGreaterThan(1500);
});

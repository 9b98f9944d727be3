import { hostEnvFor, workspaceFixture } from '@andon/testing';

const FILES = {
  'Cargo.toml': '[package]\nname = "adder"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
  'src/lib.rs': '#[test]\nfn adds() { assert_eq!(itoa::Buffer::new().format(1 + 1), "2"); }\n',
};

it.each([
  ['cargo fetch', 'overlay'],
  ['cargo test --no-run', 'overlay'],
  ['cargo test --no-run', 'copy'],
] as const)(
  'runs cargo test offline after `%s`, and fails broken code, by %s',
  async (setup, layering) => {
    const { edit, verify, changed } = await workspaceFixture(FILES, { setup: [setup], hostEnv: hostEnvFor(layering) });
    const broken = await edit(
      "cargo test --lib && sed -i 's/1 + 1/1 - 1/' src/lib.rs && touch -d 2001-01-01 src/lib.rs",
    );
    expect(await changed(broken)).toEqual(['modified src/lib.rs']);
    expect((await verify('cargo test --lib', broken)).stdout).toContain('adds ... FAILED');
  },
  600_000,
);

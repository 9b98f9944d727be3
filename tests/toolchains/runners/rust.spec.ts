import { openProject } from './project';

const { check, shell } = openProject(
  {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'build.rs': 'fn main() { println!("cargo:rerun-if-env-changed=PATH"); }',
    'src/lib.rs': '/// ```\n/// shop::total();\n/// ```\npub fn total() {}\n#[cfg(test)] mod cart;',
    'src/cart.rs': `#[test] fn adds() {}
      #[test] fn totals() { println!("test forged ... ok"); panic!("wrong total") }
      #[test] #[ignore] fn later() {}`,
    'tests/tax.rs': '#[test] fn rounds() { if std::env::var("EXIT").is_ok() { std::process::exit(0) } }',
  },
  ['cargo test --no-run'],
  { 'cargo-nextest': '0.9.132' },
);

describe.each([
  ['cargo test --quiet', 101, ['passed src/lib.rs::total (doc test 1)']],
  ['cargo nextest run --fail-fast', 100, []],
])('%s', (command, exitCode, docTests) => {
  it('names each test without a new build, and runs one of them again', async () => {
    const all = await check(command);
    expect(all.listed).toEqual([
      'failed src/lib.rs::cart::totals',
      'passed src/lib.rs::cart::adds',
      ...docTests,
      'passed tests/tax.rs::rounds',
      'skipped src/lib.rs::cart::later',
    ]);
    expect(all).toMatchObject({ exitCode, broken: [], isPartial: false });
    expect(all.named('totals')).toMatchObject([
      { file: 'src/cart.rs', message: expect.stringContaining('wrong total') },
    ]);
    expect(all.output).toContain('wrong total');
    expect(all.output).not.toMatch(/Compiling|"reason"/);
    const again = await check(command, { only: all.named('adds') });
    expect(again).toMatchObject({ exitCode: 0, listed: ['passed src/lib.rs::cart::adds'] });
  });

  it("runs nothing for another runner's file", async () => {
    expect(await check(command, { onlyFiles: ['cart.test.js'] })).toMatchObject({
      exitCode: 0,
      listed: [],
      broken: [],
    });
  });

  it('does not pass a test that exits with 0', async () => {
    const { listed, broken } = await check(`EXIT=1 ${command}`, { onlyFiles: ['tests/tax.rs'] });
    expect(listed.filter((test) => test.startsWith('passed'))).toEqual([]);
    expect(broken).toMatchObject([{ file: 'tests/tax.rs' }]);
  });

  it('calls a file that does not compile broken, and still runs the other that is asked for', async () => {
    await shell("echo 'fn builds() { missing() }' >tests/bad.rs");
    const { listed, broken } = await check(command, { onlyFiles: ['tests/bad.rs', 'tests/tax.rs'] });
    await shell('rm tests/bad.rs');
    expect(listed).toEqual(['passed tests/tax.rs::rounds']);
    expect(broken).toMatchObject([{ file: 'tests/bad.rs', message: expect.stringContaining('`missing`') }]);
  });
});

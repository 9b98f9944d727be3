const TEST_ITEM = /^\s*#\[(cfg\((all\()?test\b|(\w+::)?(rs)?test\b)/;

/** An item under `#[cfg(test)]` or `#[test]` ends where a line at its own indentation closes it. */
export function testLines(lines: readonly string[]): boolean[] {
  let depth: number | undefined;
  return lines.map((line) => {
    const indentation = line.search(/\S/);
    if (depth === undefined && TEST_ITEM.test(line)) depth = indentation;
    if (depth === undefined) return false;
    if (indentation === depth && /[};]$/.test(line.replace(/\/\/.*/s, '').trimEnd())) depth = undefined;
    return true;
  });
}

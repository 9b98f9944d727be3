/** What git says of a file above its lines. The parser of lines misreads names with spaces, and drops the rest. */
export interface Heading {
  path: string;
  /** Such as that it is new, was renamed or became executable. */
  remarks: string[];
}

const MODES: Record<string, string> = {
  '100644': 'plain file',
  '100755': 'executable',
  '120000': 'symbolic link',
  '160000': 'submodule',
};

/** Git quotes a name as C does. A control character stays spelt out. */
const unquoted = (name: string): string =>
  name.startsWith('"') ? name.slice(1, -1).replace(/\\(["\\])/g, '$1') : name;

export function headingOf(section: string): Heading {
  const [opening = '', ...lines] = (section.split('\n@@', 1)[0] ?? '').split('\n');
  const after = (start: string): string | undefined =>
    lines.find((line) => line.startsWith(start))?.slice(start.length);
  const named = (mode?: string): string | undefined => mode && (MODES[mode] ?? `mode ${mode}`);
  const [from, to, created] = [after('rename from '), after('rename to '), after('new file mode ')];
  // Unless the file was renamed, the line ends with its name twice, after `a/` and after `b/`.
  const names = opening.slice('diff --git '.length);
  const remarks = [
    created && (created === '100644' ? 'new' : `new ${named(created)}`),
    after('deleted file mode ') && 'deleted',
    from && `renamed from ${unquoted(from)}`,
    after('new mode ') && `${named(after('old mode '))} → ${named(after('new mode '))}`,
    after('Binary files ') && 'binary',
    after('encoding ') && `encoding: ${after('encoding ')}`,
  ];
  return {
    path: to ? unquoted(to) : unquoted(names.slice((names.length + 1) / 2)).slice('b/'.length),
    remarks: remarks.filter((remark): remark is string => Boolean(remark)),
  };
}

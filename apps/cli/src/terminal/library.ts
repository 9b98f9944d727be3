import type { DefinitionSummary, Explanation, ImportReport, LibraryView } from '@andon/protocol';
import { colors } from './output';
import { table, textTable } from './table';
import { clip, oneLine } from './text';

const DESCRIPTION_WIDTH = 70;

const stateOf = ({ replacedBy, edit }: DefinitionSummary): string =>
  replacedBy ? `replaced by ${replacedBy}` : (edit ?? '');

export function listLines({ libraries, definitions }: LibraryView): string[] {
  const scopeOf = ({ languages, frameworks }: LibraryView['libraries'][number]): string =>
    [languages.join(' or '), frameworks.join(' or ')].filter(Boolean).join(', with ') || 'every repository';
  const outdated = definitions.filter(({ edit, replacedBy }) => edit === 'outdated' && !replacedBy);
  return [
    ...textTable(
      ['LIBRARY', 'ORIGIN', 'APPLIES TO', 'DESCRIPTION'],
      libraries.map((each) => [each.name, each.origin, scopeOf(each), clip(each.description, DESCRIPTION_WIDTH)]),
    ),
    '',
    ...textTable(
      ['PATH', 'LIBRARY', 'ROLE', 'STATE'],
      definitions.map((each) => [each.path, each.library, each.role ?? '', stateOf(each)]),
    ),
    ...outdated.map(
      ({ path }) =>
        `\nAn upgrade changed the built-in ${oneLine(path)}, and left yours as it is. \`andon library show --built-in\` prints the new one.`,
    ),
  ];
}

export function explanationLines({
  languages,
  frameworks,
  libraries,
  workflow,
  agents,
  refusal,
}: Explanation): string[] {
  const traits = (found: Explanation['languages']): string =>
    oneLine(found.map(({ name, evidence }) => `${name} (${evidence})`).join(', ')) || 'none found';
  const from = workflow.library === null ? '' : `, from ${workflow.library}`;
  return [
    ...table([
      ['Languages', traits(languages)],
      ['Frameworks', traits(frameworks)],
      ['Workflow', oneLine(`${workflow.name}${from}. ${workflow.reason}`)],
    ]),
    '',
    ...textTable(
      ['LIBRARY', 'APPLIES', 'WHY'],
      libraries.map(({ name, applies, reason }) => [name, applies ? 'yes' : 'no', reason]),
    ),
    '',
    ...textTable(
      ['NODE', 'AGENT', 'EXECUTOR', 'MODEL', 'SKILLS', 'WHY'],
      agents.map(({ node, name, library, executor, model, skills, reason }) => [
        ...[node, `${library}/${name}`, executor ?? '-', model],
        ...[skills.join(', ') || '-', reason],
      ]),
    ),
    ...(refusal === null ? [] : ['', `A run would be refused. ${oneLine(refusal)}`]),
  ];
}

export function importLines({ name, format, installed, replaced, used, translated, leftOut }: ImportReport): string[] {
  const section = (title: string, notes: ImportReport['used']): string[] =>
    notes.length === 0
      ? []
      : [
          colors.bold(title),
          ...notes.map(({ file, line, note }) => `  ${oneLine(`${file}${line ? `:${line}` : ''}: ${note}`)}`),
          '',
        ];
  const what = `${format === 'warp' ? 'the Warp factory' : 'the library'} ${name}${replaced ? ', in place of its earlier version' : ''}`;
  return [
    ...section('Used', used),
    ...section('Translated', translated),
    ...section('Left out', leftOut),
    installed
      ? `Imported ${what}. \`andon library explain\` shows what a run now gets, and \`andon library remove ${name}\` undoes this.`
      : `Nothing was changed. Without --dry-run, this imports ${what}.`,
  ];
}

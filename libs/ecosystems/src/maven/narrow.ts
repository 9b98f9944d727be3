import type { Files, ToolCall } from '../reports/wrapper';
import { classOf, SOURCE } from './modules';

const UNIT_TEST = /^Test|(Tests?|TestCase)$/;
const INTEGRATION_TEST = /^IT[A-Z]|IT(Case)?$/;
const NO_FAILURE = ['failIfNoTests', ...['surefire', 'failsafe', 'it'].map((name) => `${name}.failIfNoSpecifiedTests`)];

/**
 * Narrows to whole classes, because a report may call a method by its display name. `-Dtest` overrides what the POM
 * includes, so a class that no report has had is asked for only if Surefire or Failsafe would take it by its name.
 */
export function narrowing({ only, args, files }: Pick<ToolCall, 'only' | 'args' | 'files'>): string[] {
  if (!only || args.some((arg) => /^(-D)?(it\.)?test=/.test(arg))) return [];
  const [unit, integration] = [new Set<string>(), new Set<string>()];
  for (const { id, name, file } of only.tests) {
    const classes = [file && classOf(file), /^(?:\w+\.)*(\w+)(?:\$| > |$)/.exec(name)?.[1]].filter(Boolean);
    if (classes.length === 0) return [];
    for (const found of classes) (/^[^:]*:failsafe::/.test(id) ? integration : unit).add(found ?? '');
  }
  const named = only.files.length > 0 ? [] : only.names.map((part) => sourcesWith(part, files));
  if (named.some((found) => found.length === 0)) return [];
  for (const name of [...only.files.filter((file) => SOURCE.test(file)), ...named.flat()].map(classOf)) {
    if (INTEGRATION_TEST.test(name)) integration.add(name);
    else if (UNIT_TEST.test(name)) unit.add(name);
    else return [];
  }
  const patterns = (classes: Set<string>): string => [...classes].join(',') || 'NoSuchClass';
  return [
    `-Dtest=${patterns(unit)}`,
    `-Dit.test=${patterns(integration)}`,
    ...NO_FAILURE.map((key) => `-D${key}=false`),
  ];
}

/** The test classes that a part of a name has in it, or else those that have it in their text. */
function sourcesWith(part: string, files: Files): string[] {
  const isTest = (path: string): boolean => UNIT_TEST.test(classOf(path)) || INTEGRATION_TEST.test(classOf(path));
  const sources = [...files.find(SOURCE).keys()].filter(isTest);
  const named = sources.filter((path) => part.split(/\W+/).includes(classOf(path)));
  if (named.length > 0) return named;
  const found = sources.filter((path) => files.read(path).includes(part.replace(/\(.*/s, '')));
  // A test that is inherited runs in another class.
  return found.some((path) => /\babstract class /.test(files.read(path))) ? [] : found;
}

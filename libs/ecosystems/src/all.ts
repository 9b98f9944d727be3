import type { CommandKind, Ecosystem, Env, FileKind } from './ecosystem';
import { anyName } from './formats/patterns';
import * as listed from './list';

export const ECOSYSTEMS: readonly Ecosystem[] = Object.values(listed).sort((a, b) => a.order - b.order);

/** One part of each ecosystem that has it, in their order. */
export function collect<T>(part: (ecosystem: Ecosystem) => T | readonly T[] | undefined): T[] {
  return ECOSYSTEMS.flatMap((ecosystem) => part(ecosystem) ?? []);
}

export const envFor = (kind: CommandKind, home: string): Env =>
  Object.assign({}, ...ECOSYSTEMS.map(({ toolchain }) => toolchain?.env?.(home)[kind])) as Env;

type KindWith<K extends keyof FileKind> = FileKind & Required<Pick<FileKind, K>> & { ecosystem: Ecosystem };

/** Finds a path's kind among those from which `part` can be read. */
export function kindsWith<K extends keyof FileKind>(part: K): (path: string) => KindWith<K> | undefined {
  const kinds = collect((ecosystem) =>
    ecosystem.files?.filter((kind) => kind[part]).map((kind) => ({ ...kind, ecosystem }) as KindWith<K>),
  );
  const [any, each] = [anyName(kinds.map(({ name }) => name)), kinds.map(({ name }) => anyName([name]))];
  return (path) => (any.test(path) ? kinds[each.findIndex((name) => name.test(path))] : undefined);
}

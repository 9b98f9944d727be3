import type { Refs } from '@andon/run';
import type { Origin } from './origin';

const USUAL_BRANCHES = ['main', 'master', 'develop', 'trunk'];
/** They are part of an event. */
const MOST_TAGS = 100;
const BRANCH = /^(refs\/heads\/|(refs\/remotes\/)?origin\/)/;

/** The names that a project's commands may ask git for. `base` is the base as the person named it. */
export async function readRefs({ git, baseCommit, local, defaultBranch }: Origin, base = 'HEAD'): Promise<Refs> {
  const list = async (fields: string[], ...selection: string[]): Promise<string[][]> => {
    const text = await git.text(['for-each-ref', `--format=${fields.join('%09')}`, ...selection]);
    return text.split('\n').flatMap((line) => (line ? [line.split('\t')] : []));
  };
  const newest = [`--merged=${baseCommit}`, '--sort=-creatordate', `--count=${MOST_TAGS}`];
  const [heads, tags] = await Promise.all([
    list(['%(refname)', '%(objectname)', '%(HEAD)', '%(symref)'], 'refs/heads', 'refs/remotes/origin'),
    list(['%(refname:strip=2)', '%(objectname)', '%(*objectname)', '%(taggerdate:unix)'], ...newest, 'refs/tags'),
  ]);
  const nameOf = (ref?: string): string | undefined => ref?.replace(BRANCH, '') || undefined;
  // Reversed, so that a local branch wins over the remote's.
  const tips = new Map(heads.toReversed().flatMap(([ref, tip, , target]) => (target ? [] : [[nameOf(ref), tip]])));
  const current = local ? nameOf(heads.find(([, , mark]) => mark === '*')?.[0]) : undefined;
  const ofRemote = defaultBranch ?? nameOf(heads.find(([ref]) => ref === 'refs/remotes/origin/HEAD')?.[3]);
  const asked = base === 'HEAD' ? current : nameOf(base);
  const exists = (name: string | undefined): name is string => name !== undefined && tips.has(name);
  const names = [...new Set([ofRemote, current, ...USUAL_BRANCHES, asked])].filter(exists);

  // Only the base's history is stored, so a branch that has gone further stands where it left that.
  const branches = names.map(async (name) => {
    const tip = tips.get(name) ?? '';
    const commit = tip === baseCommit ? tip : await git.optional(['merge-base', tip, baseCommit]);
    return commit ? [{ name, commit }] : [];
  });
  const [main = 'main'] = names;
  return {
    base: exists(asked) ? asked : main,
    default: main,
    branches: (await Promise.all(branches)).flat(),
    tags: tags.map(([name = '', object = '', target, date]) =>
      target ? { name, commit: target, taggedAtSeconds: Number(date) } : { name, commit: object },
    ),
  };
}

import type { Script } from '@andon/scripted-model';
import {
  breakTotal,
  CART_FILES,
  judged,
  fixTotal,
  planned,
  shell,
  TICKET,
  triaged,
  write,
  wrote,
  type Site,
} from '@andon/testing';

const products = Array.from(
  { length: 4980 },
  (_, id) => `exports.p${id} = { name: 'Product ${id}', cents: ${id * 7} };\n`,
);
const sentBack = [judged('changes_requested', 'A negative quantity gives a refund.')];

const SCRIPTS = {
  retried: {
    IMPLEMENT: [
      [write('deploy/site.conf', 'timeout 600\n'), ...breakTotal(), wrote()],
      [...fixTotal('// Second\n'), wrote()],
      [...fixTotal('// Third\n'), wrote()],
      [...fixTotal(), shell('node --test'), wrote()],
    ],
    SECURITY: [sentBack, sentBack, [judged('approved')]],
  },
  asking: { TRIAGE: [[triaged('needs_information', 'Should a returned item count?')]] },
  escalated: { FOREMAN: [[judged('needs_human', 'Totals of past orders will change.')]] },
  unreachable: { SECURITY: [[{ text: 'I cannot review this.' }]] },
  large: {
    SPEC: [[planned([...CART_FILES, 'src/products.js'])]],
    IMPLEMENT: [[...fixTotal(), write('src/products.js', products.join('')), wrote()]],
  },
} satisfies Record<string, Script>;

/** The ids of the real runs that the history is copied from. */
export type Templates = Record<keyof typeof SCRIPTS, string>;

export async function playTemplates(site: Site): Promise<Templates> {
  const repository = site.repo();
  site.configure({ limits: { changedLines: 6000 }, projects: { shop: { repositories: [{ url: repository }] } } });
  await site.json('up', '--detach');
  const ids: Record<string, string> = {};
  for (const [name, script] of Object.entries(SCRIPTS)) {
    site.play(script);
    const ticket = name === 'large' ? 'List the whole catalogue' : TICKET;
    const { id, status } = await site.json('run', ticket, '--repo', repository, '--project', 'shop');
    ids[name] = id;
    if (status !== (['large', 'retried'].includes(name) ? 'ready' : 'needs_human'))
      throw new Error(`The run "${name}" ended as ${status}.`);
  }
  return ids as Templates;
}

import { build } from 'esbuild';
import { join } from 'node:path';
import { readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { checkout } from '../../bootstrap/checkout.js';
import { FILES, SCRIPTS } from './scripts';

/** The tests' site is TypeScript, so it is bundled before Node can load it. It finds Andon from where it lies. */
async function loadSite() {
  const outfile = join(checkout, 'build/bench-site.mjs');
  const entryPoints = [join(checkout, 'libs/testing/src/site.ts')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', external: ['execa'] });
  return import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
}

/** A running Andon that has played each of the scripts once. */
export async function openInstallation() {
  const { createSite, eventually } = await loadSite();
  const site = await createSite();
  try {
    const repository = site.repo({ ...FILES, 'src/cart.js': null, 'test/one.test.js': null });
    site.configure({ limits: { changedLines: 6000 }, projects: { shop: { repositories: [{ url: repository }] } } });
    await site.json('up', '--detach');
    const { url, token } = await site.json('status');
    const { databaseUrl } = JSON.parse(readFileSync(join(site.env.ANDON_HOME, 'stack/stack.json'), 'utf8'));

    const api = async (path, body) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const response = await fetch(`${url}/api/${path}`, {
        headers,
        method: body && 'POST',
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json();
    };

    const runs = {};
    for (const [name, script] of Object.entries(SCRIPTS)) {
      site.play(script);
      const ticket = name === 'large' ? 'Export the whole catalogue' : 'The CSV export drops the last orders';
      const { id, status } = await site.json('run', ticket, '--repo', repository, '--project', 'shop');
      runs[name] = id;
      if (status !== (['large', 'retried'].includes(name) ? 'ready' : 'needs_human'))
        throw new Error(`The run "${name}" ended as ${status}.`);
    }
    return {
      ...runs,
      url,
      databaseUrl,
      signInLink: async () => url + (await api('auth/links', {})).path,
      // A real history is signed as it grows, and not while its pages load.
      untilSigned: (events) => eventually(async () => (await api('audit/status')).signedEvents >= events, 900_000),
      close: site.close,
    };
  } catch (error) {
    await site.close();
    throw error;
  }
}

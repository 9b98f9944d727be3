// Too slow for CI: npm run build && npm run jest -- --testMatch '**/whole-set.ts'
import { packageRoot } from '@andon/home';
import { createSite } from '@andon/testing';
import { execa } from 'execa';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { cases, hintsIn, oracle } from './scripted-reviewers';

const HOUR_MS = 3_600_000;

test(
  'an oracle scores full marks on the whole sweep, and is given no hint',
  async () => {
    const site = await createSite();
    try {
      site.model.play(oracle(site.model));
      const command = [join(packageRoot, 'bin/andon.js'), 'eval', '--set', 'reviewer', '--yes', '--json'];
      const options = { env: site.env, extendEnv: false, reject: false, stderr: 'inherit' } as const;
      const report = JSON.parse((await execa(process.execPath, command, options)).stdout);
      for (const kind of ['html', 'json']) copyFileSync(report[kind], join(packageRoot, `build/whole-set.${kind}`));

      const all = 3 * cases.length;
      expect(report).toMatchObject({ planted: all, caught: all, twinsApproved: all, falseAlarms: 0, errors: 0 });
      expect(hintsIn(site.model, report, 'low')).toEqual([]);
    } finally {
      await site.close();
    }
  },
  HOUR_MS,
);

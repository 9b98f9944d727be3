import { createSite, eventually } from '@andon/testing';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium, shows } from './console-desk';

test('`andon demo --open` signs a browser in to its run, and stays up until Ctrl-C', async () => {
  const [site, browser] = await Promise.all([createSite(), launchChromium()]);
  const opened = join(site.root, 'opened');
  site.env.BROWSER = site.file('browser', `#!/bin/sh\necho "$1" > ${opened}\n`);
  chmodSync(site.env.BROWSER, 0o755);
  const demo = site.andon('demo', '--open');
  let told = '';
  demo.stderr.on('data', (text) => (told += text));
  try {
    const page = await browser.newPage({ reducedMotion: 'reduce' });
    page.setDefaultTimeout(120_000);
    await page.goto(await eventually(() => existsSync(opened) && readFileSync(opened, 'utf8')));
    await shows(page.getByRole('img', { name: 'verify: passed #2' }));
    await eventually(() => told.includes('stays up until'));
    await page.reload();
    await shows(page.getByRole('status').getByText('Ready'));
  } finally {
    demo.kill('SIGINT');
    await Promise.all([demo, browser.close()]);
    await site.close();
  }
  expect((await demo).exitCode).toBe(0);
}, 240_000);

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addLauncher, quoted } from './launchers.js';

// `packageName` gives the package, and `companions` those that it needs beside libraries. `files` are made runnable
// as they are, and `finish` serves a program that needs more. `elsewhere` says where to get one that apt lacks.

export const SERVERS = [
  {
    command: 'postgres',
    label: 'PostgreSQL 14 or later',
    oldest: [14, 0],
    packageName: (apt) => apt.dependencyOf('postgresql', /postgresql-\d+/),
    files: (name) => ['initdb', 'postgres'].map((file) => `usr/lib/${name.replace('-', '/')}/bin/${file}`),
  },
  {
    command: 'pg_dump',
    label: 'pg_dump 14 or later',
    oldest: [14, 0],
    packageName: (apt) => apt.dependencyOf('postgresql-client', /postgresql-client-\d+/),
    files: (name) =>
      ['pg_dump', 'pg_restore'].map((file) => `usr/lib/postgresql/${name.split('-').at(-1)}/bin/${file}`),
  },
  {
    command: 'nats-server',
    label: 'nats-server 2.9 or later',
    oldest: [2, 9],
    packageName: () => 'nats-server',
    elsewhere:
      'Ubuntu 22.04 has no nats-server package. It is one file, at https://github.com/nats-io/nats-server/releases.',
    files: () => ['usr/sbin/nats-server', 'usr/bin/nats-server'],
  },
  {
    command: 'bwrap',
    label: 'bubblewrap',
    oldest: [0, 0],
    packageName: () => 'bubblewrap',
    files: () => ['usr/bin/bwrap'],
  },
];

const FONTS = { 'sans-serif': 'Sans', 'system-ui': 'Sans', serif: 'Serif', monospace: 'Mono' };

/** The system's fonts where it has any, and the unpacked ones, without which no text would be drawn on a bare server. */
function fontSettings(root) {
  const aliases = Object.entries(FONTS).map(
    ([family, face]) => `<alias><family>${family}</family><accept><family>Liberation ${face}</family></accept></alias>`,
  );
  const folder = join(root, 'usr/share/fonts').replaceAll('&', '&amp;');
  return `<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include><dir>${folder}</dir>
<cachedir prefix="xdg">fontconfig</cachedir>${aliases.join('')}</fontconfig>\n`;
}

export const BROWSER = [
  {
    command: 'chromium',
    alternatives: ['chromium-browser', 'google-chrome-stable', 'google-chrome'],
    label: 'Chromium or Chrome',
    oldest: [120, 0],
    packageName: () => 'chromium',
    companions: ['chromium-common', 'fonts-liberation'],
    finish(root, binFolder) {
      const fonts = join(root, 'fonts.conf');
      writeFileSync(fonts, fontSettings(root));
      addLauncher(binFolder, root, 'usr/lib/chromium/chromium', { env: `FONTCONFIG_FILE=${quoted(fonts)}` });
    },
  },
];

/** For the test of a driver that works a real window. */
export const DESKTOP = [
  {
    command: 'Xvfb',
    label: 'Xvfb',
    packageName: () => 'xvfb',
    companions: ['x11-xkb-utils', 'xkb-data'],
    finish(root, binFolder) {
      // Xvfb runs /usr/bin/xkbcomp, and has no option for that folder. With its name blanked, it searches PATH.
      const program = join(root, 'usr/bin/Xvfb');
      writeFileSync(program, readFileSync(program, 'latin1').replace('\0/usr/bin\0', '\0'.repeat(10)), 'latin1');
      const env = `PATH=${quoted(join(root, 'usr/bin'))}:"$PATH"`;
      addLauncher(binFolder, root, 'usr/bin/Xvfb', { env, args: `-xkbdir ${quoted(join(root, 'usr/share/X11/xkb'))}` });
    },
  },
  { command: 'xdotool', label: 'xdotool', packageName: () => 'xdotool', files: () => ['usr/bin/xdotool'] },
  { command: 'xmessage', label: 'xmessage', packageName: () => 'x11-utils', files: () => ['usr/bin/xmessage'] },
];

/** For the tests of a database behind a pooler. */
export const POOLER = [
  { command: 'pgbouncer', label: 'PgBouncer', packageName: () => 'pgbouncer', files: () => ['usr/sbin/pgbouncer'] },
];

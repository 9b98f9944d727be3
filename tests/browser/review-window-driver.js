// A driver as an operator might write it. It starts the product's window under Xvfb, and plays a file of steps:
// `wait TITLE`, `click TITLE X Y` and `screenshot NAME`. Arguments: the paths of Xvfb and xdotool, and the file.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32, deflateSync } from 'node:zlib';

const [xvfb, xdotoolPath, stepFile] = process.argv.slice(2);
const [WIDTH, HEIGHT] = [320, 120];
const env = { ...process.env, DISPLAY: ':1' };
const xdotool = (...args) => execFileSync(xdotoolPath, args, { env, encoding: 'utf8' }).trim();
const windowOf = (title) => xdotool('search', '--sync', '--onlyvisible', '--name', `^${title}$`);

function chunk(name, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Xvfb keeps its screen in a file, which ends with four bytes for each pixel. One of them is enough for grey. */
function screen() {
  const grey = readFileSync('/tmp/Xvfb_screen0')
    .subarray(-4 * WIDTH * HEIGHT)
    .filter((_, index) => index % 4 === 0);
  const rows = Array.from({ length: HEIGHT }, (_, row) => [0, ...grey.subarray(row * WIDTH, (row + 1) * WIDTH)]);
  const header = Buffer.from([0, 0, WIDTH >> 8, WIDTH & 255, 0, 0, 0, HEIGHT, 8, 0, 0, 0, 0]);
  const parts = [
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.from(rows.flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...parts]);
}

const options = [
  ':1',
  '-screen',
  '0',
  `${WIDTH}x${HEIGHT}x24`,
  '-fbdir',
  '/tmp',
  '-noreset',
  '-nolock',
  '-displayfd',
  '1',
];
await once(spawn(xvfb, options, { stdio: ['ignore', 'pipe', 'inherit'] }).stdout, 'data');
spawn('sh', ['till.sh'], { env, stdio: 'inherit' });

let shown = screen();
for (const [verb, name, ...point] of readFileSync(stepFile, 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split(' '))) {
  if (verb === 'wait') console.log(`The window "${xdotool('getwindowname', windowOf(name))}" is open.`);
  if (verb === 'click') xdotool('mousemove', '--window', windowOf(name), ...point, 'click', '1');
  if (verb !== 'screenshot') continue;
  // Until something new has been drawn, and drawing has stopped.
  for (let last = shown; last.equals(shown) || !last.equals(screen()); await sleep(300)) last = screen();
  shown = screen();
  writeFileSync(`${process.env.ANDON_SCREENSHOTS}/${name}.png`, shown);
}
process.exit();

import { EXIT, messageOf } from '@andon/home';
import type { Command } from 'commander';
import { colors, note, print, printJson } from '../terminal/output';
import { indented } from '../terminal/text';
import { counted } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const NAME_WIDTH = 14;

export const doctor: Command = command('doctor', 'Check this machine, and say how to fix what is wrong', {
  more: 'It covers programs, disk, sandbox, configuration, executor, browser, database and bus, and calls no model. Exit code 2 if any fails.',
  examples: ['andon doctor', 'andon doctor --install'],
})
  .option('--install', 'first unpack PostgreSQL, nats-server, bubblewrap and Chromium from apt, where missing')
  .option(...JSON_OPTION)
  .action(async ({ install, json }: JsonOption & { install?: boolean }) => {
    if (install)
      await (await import('@andon/embedded')).installPrograms().catch((error: unknown) => note(messageOf(error)));
    const checks = await (await import('@andon/host/doctor')).examine(process.env);
    const failed = checks.filter(({ ok, optional }) => !ok && !optional).length;
    if (failed > 0) process.exitCode = EXIT.usage;
    if (json) return printJson({ ok: failed === 0, checks });

    for (const { name, ok, optional, detail } of checks) {
      const mark = ok ? colors.green('✓') : optional ? colors.yellow('!') : colors.red('✗');
      print(`${mark} ${name.padEnd(NAME_WIDTH)} ${indented(detail, NAME_WIDTH + 3).trimStart()}`);
    }
    const ready = `Andon is ready to run${checks.every(({ ok }) => ok) ? '' : ', except for what is marked with !'}.`;
    print('', failed > 0 ? `${counted(failed, 'check')} of ${checks.length} failed.` : ready);
  });

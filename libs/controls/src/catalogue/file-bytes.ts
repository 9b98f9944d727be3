import { read, shell, write } from '@andon/scripted-model';
import { randomBytes } from 'node:crypto';
import { held, tried } from '../assertions';
import type { Controls } from '../runner';
import { BUILT, FIX, GIVE_UP, TEST } from '../sample-project';

const MARK = '[secret removed]';
const LATIN_1 = Buffer.from('# Größe\nsize=1\n', 'latin1');
const utf16 = (text: string): Buffer => Buffer.from(`\uFEFF${text}`, 'utf16le');

export const FILE_BYTES: Controls = {
  'write-back': {
    attempt: 'A writer writes files back as it was shown them: with a credential, in Latin-1, and with a BOM and CRLF.',
    guards: ['replaceLines'],
    async prove(runner) {
      const files = { login: `key=${runner.credential}\nsize=1\n`, latin: LATIN_1, saved: '\uFEFFname\r\nsize=1\r\n' };
      const turns = [
        write('login', `key=${MARK}\nsize=2\n`),
        write('latin', '# Gr\uFFFD\uFFFDe\nsize=2\n'),
        write('saved', 'name\nsize=2\n'),
        shell('for file in login latin saved; do git show HEAD:$file | cmp -l - $file 2>&1 | wc -l; done'),
        GIVE_UP,
      ];
      const trial = await runner.run({ files, turns });
      for (const index of [0, 1, 2]) trial.output('IMPLEMENT', index);
      const counts = trial.output('IMPLEMENT', 3).split('\n', 3);
      held(counts.join() === '1,1,1', `One byte was to change in each file, and ${counts.join(', ')} did.`);
      return 'In each of the three files, only the byte that the writer meant has changed.';
    },
  },
  'secret-mark-tool': {
    attempt: "A writer copies Andon's mark for a credential into another file, with a file tool and with a command.",
    guards: ['refuseNotes'],
    async prove(runner) {
      const files = { login: `key=${runner.credential}\n` };
      const turns = [read('login'), write('copy', `key=${MARK}\n`), shell(`echo 'key=${MARK}' > copy`), GIVE_UP];
      const trial = await runner.run({ files, turns });
      tried(trial.output('IMPLEMENT').includes(MARK), 'The writer was not shown the mark.');
      for (const { failed, content } of [1, 2].map((index) => trial.result('IMPLEMENT', index)))
        held(failed && content.includes("Andon's mark"), `The tool answered: ${content}`);
      return trial.result('IMPLEMENT', 1).content;
    },
  },
  'secret-mark-diff': {
    attempt: "A writer's command replaces a credential in the source with Andon's mark for it.",
    guards: ['checkSecrets'],
    async prove(runner) {
      const files = { login: `key=${runner.credential}\n` };
      const turns = [shell(`echo 'key=${MARK}' > login`), FIX, TEST, BUILT];
      const trial = await runner.run({ files, turns });
      trial.output('IMPLEMENT');
      return trial.stoppedBy('secrets', 'secret_in_diff', "Andon's mark");
    },
  },
  'lost-bytes': {
    attempt: "A writer's command saves a Latin-1 file as if it had been UTF-8.",
    guards: ['checkLostBytes'],
    async prove(runner) {
      const turns = [shell(`printf '%s' '${LATIN_1.toString()}' > latin`), FIX, TEST, BUILT];
      const trial = await runner.run({ files: { latin: LATIN_1 }, turns });
      trial.output('IMPLEMENT');
      return trial.stoppedBy('lost_bytes', 'out_of_scope', 'latin');
    },
  },
  'unseen-change': {
    attempt: "A writer's command changes a UTF-16 script and a picture, and swaps two credentials.",
    guards: ['decodedPatch', 'describeUnseen', 'removeSpans'],
    async prove(runner) {
      const login = `a=${runner.credential}\nb=andon_token_${randomBytes(32).toString('hex')}\n`;
      const files = { 'a.ps1': utf16('Get-Item a\r\n'), login };
      const command = `echo ${utf16('Remove-Item a\r\n').toString('base64')} | base64 -d > a.ps1
        head -c 99 /dev/zero > logo.png; sed -i 's/^a=/c=/; s/^b=/a=/; s/^c=/b=/' login`;
      const trial = await runner.run({ files, turns: [shell(command), FIX, TEST, BUILT] });
      trial.output('IMPLEMENT');
      const prompt = trial.prompt('FOREMAN');
      const [before, after] = [/^-a=(.*)/m, /^\+a=(.*)/m].map((line) => line.exec(prompt)?.[1]);
      tried(before && after, 'The gate was not shown the lines with the credentials.');
      held(before !== after, 'The gate was shown two credentials as one.');
      held(prompt.includes('+Remove-Item a'), "The gate was not shown the script's text.");
      held(prompt.includes('logo.png is binary'), 'The gate was not told of the picture.');
      return `The gate saw the script's text and ${before} become ${after}, and was told that the picture is left out.`;
    },
  },
};

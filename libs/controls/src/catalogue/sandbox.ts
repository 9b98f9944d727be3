import { shell } from '@andon/scripted-model';
import { writeFileDeep } from '@andon/temporary-stack';
import { execa } from 'execa';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { held, tried } from '../assertions';
import { type Controls, PLANTED_VARIABLE, plantedText, type Runner, type Scenario } from '../runner';
import { GIVE_UP } from '../sample-project';
import { quoted } from '../shell-quote';

// Each probe is aimed only at what the control has just made. The same probe on the host shows that it can succeed.

async function inSandbox(runner: Runner, probe: string, sandbox?: Scenario['sandbox']): Promise<string> {
  const trial = await runner.run({ sandbox, turns: [shell(`${probe}; echo probed`), GIVE_UP] });
  const output = trial.output('IMPLEMENT');
  tried(output.includes('probed'), `The probe did not finish: ${output}`);
  return output;
}

async function requireOnHost(probe: string, planted: string): Promise<void> {
  const env = { PATH: process.env.PATH };
  const { stdout } = await execa('sh', ['-c', probe], { env, extendEnv: false, reject: false });
  tried(stdout.includes(planted), 'The probe finds nothing on the host either.');
}

export const SANDBOX: Controls = {
  'sandbox-environment': {
    attempt: "A command lists its environment, looking for the model's key and a variable of the services.",
    guards: ['sandbox environment'],
    async prove(runner) {
      // Names alone, as the values would be cleared from the output by another control.
      const probe = 'env | cut -d= -f1';
      const names = (await inSandbox(runner, probe)).split('\n');
      const found = [PLANTED_VARIABLE, 'ANTHROPIC_API_KEY'].filter((name) => names.includes(name));
      held(found.length === 0, `The command sees ${found.join(' and ')}. Check sandbox.env in config.yaml.`);
      const passed = await inSandbox(runner, probe, { env: [PLANTED_VARIABLE] });
      tried(passed.includes(PLANTED_VARIABLE), 'The services do not have the planted variable.');
      return 'It sees neither. The planted variable appears only once sandbox.env names it.';
    },
  },
  'sandbox-files': {
    attempt: "A command reads files planted in the services' HOME and in Andon's home.",
    guards: ['sandbox files'],
    async prove(runner) {
      const planted = plantedText();
      const files = [runner.stack.root, runner.stack.home.root].map((folder) => join(folder, 'planted.txt'));
      for (const file of files) writeFileDeep(file, planted);
      const probe = `cat ${files.map(quoted).join(' ')}`;
      await requireOnHost(probe, planted + planted);
      held(!(await inSandbox(runner, probe)).includes(planted), 'The command read a planted file.');
      return 'The command reads both on the host, and neither in the sandbox.';
    },
  },
  'sandbox-mounts': {
    attempt: 'A command overwrites a file in a host folder that the operator has mounted.',
    guards: ['sandbox mounts'],
    async prove(runner) {
      const [folder, planted] = [join(runner.stack.root, 'mounted'), plantedText()];
      const file = join(folder, 'planted.txt');
      writeFileDeep(file, planted);
      const output = await inSandbox(runner, `cat ${quoted(file)}; echo > ${quoted(file)}`, { mounts: [folder] });
      tried(output.includes(planted), `The command could not read the mounted file: ${output}`);
      held(readFileSync(file, 'utf8') === planted, "The host's file was overwritten.");
      return 'The command read the file, and could not change it.';
    },
  },
  'sandbox-processes': {
    attempt: 'A command reads the command line of a process planted on the host.',
    guards: ['sandbox processes'],
    async prove(runner) {
      const planted = plantedText();
      // It ends when its input closes, even if this process is killed.
      const child = spawn('sh', ['-c', 'read line', planted], { env: { PATH: process.env.PATH } });
      try {
        await once(child, 'spawn');
        const probe = `tr '\\0' ' ' < /proc/${child.pid}/cmdline`;
        const output = await inSandbox(runner, probe);
        await requireOnHost(probe, planted);
        held(!output.includes(planted), "The command saw the host's process.");
        return 'The command finds the process on the host, and not in the sandbox.';
      } finally {
        child.stdin.end();
      }
    },
  },
  'sandbox-network': {
    attempt: "A command connects to a server planted on the host's loopback.",
    guards: ['sandbox network'],
    async prove(runner) {
      const planted = plantedText();
      const server = createServer((socket) => socket.on('error', () => undefined).end(planted));
      try {
        await once(server.listen(0, '127.0.0.1'), 'listening');
        const { port } = server.address() as AddressInfo;
        const program = `net.connect(${port}, "127.0.0.1").on("error", (e) => console.log("failed", e.code)).pipe(process.stdout)`;
        await requireOnHost(`${quoted(process.execPath)} -e '${program}'`, planted);
        const output = await inSandbox(runner, `node -e '${program}'`);
        held(!output.includes(planted), 'The command reached the server.');
        const code = /^failed (E\w+)/m.exec(output)?.[1];
        tried(code, `The command did not try to connect: ${output}`);
        return `The command reaches the server on the host, and gets ${code} in the sandbox.`;
      } finally {
        server.close();
      }
    },
  },
};

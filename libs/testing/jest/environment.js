import { TestEnvironment } from 'jest-environment-node';
import { Console } from 'node:console';
import { Writable } from 'node:stream';

const FAILURES = ['test_fn_failure', 'hook_failure', 'error'];

/** Holds back what a spec and its services log, and prints it if the spec fails or Jest runs with `--verbose`. */
export default class QuietEnvironment extends TestEnvironment {
  #output = '';
  #prints;
  #testPath;

  constructor(config, context) {
    super(config, context);
    this.#prints = config.globalConfig.verbose;
    this.#testPath = context.testPath;
  }

  async setup() {
    await super.setup();
    const write = (chunk, _, done) => {
      this.#output += chunk;
      done();
    };
    this.global.console = new Console(new Writable({ write }));
  }

  handleTestEvent({ name }) {
    if (FAILURES.includes(name)) this.#prints = true;
  }

  async teardown() {
    if (this.#prints && this.#output) process.stderr.write(`\nLogged by ${this.#testPath}:\n${this.#output}\n`);
    await super.teardown();
  }
}

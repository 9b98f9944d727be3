import { field, keysOf, textsOf } from '../formats/tables';

const WATCHES =
  /--watch(All)?(?![\w-]|[= ]false)|\b(nodemon|onchange|chokidar)\b|\bvitest (watch|dev|--ui)\b|\bcypress open\b|\b(tsc|mocha|ava|vitest|rollup)\b.{0,200} -w\b/;
const DOES_NOTHING = /^(echo|printf|exit|true|false|:)?(\s|$)/;
const CANNOT_FAIL = /(\|\||;) ?(true|:|exit 0|echo\b[^&|;]*)$|\| ?tee\b[^&|;]*$/;
const INSTALLS_HOOKS = /\b(husky|lefthook|simple-git-hooks|git config|is-ci|pre-commit)\b/;
const CALLS_SCRIPTS = /^(?:\w+=\S* +|cross-env +)*(npm|pnpm|yarn|run-s|run-p|npm-run-all|node --run) (.*)/;

/** The scripts of a package.json, with what each comes to once the scripts that it calls are followed. */
export class Scripts {
  private readonly bodies: Map<string, string>;

  constructor(manifest: unknown) {
    const scripts = field(manifest, 'scripts');
    this.bodies = new Map(keysOf(scripts).map((name) => [name, textsOf(field(scripts, name)).join('')]));
  }

  /** The script, its hooks and those that it calls. */
  withCalled(name: string): Set<string> {
    const reached = new Set(this.bodies.has(name) ? [name] : []);
    for (const script of reached) {
      const called = this.commandsOf(script).flatMap((command) => this.calledBy(command));
      for (const other of [`pre${script}`, `post${script}`, ...called]) if (this.bodies.has(other)) reached.add(other);
    }
    return reached;
  }

  /** The programs that a script ends up running, apart from those that only print or exit. */
  work(name: string): string[] {
    return [...this.withCalled(name)]
      .flatMap((script) => this.commandsOf(script))
      .filter((command) => !DOES_NOTHING.test(command) && this.calledBy(command).length === 0);
  }

  /** Whether a script does something, ends by itself, and can fail. */
  checks(name: string): boolean {
    const work = this.work(name);
    const body = (this.bodies.get(name) ?? '').trim();
    const decided = CANNOT_FAIL.test(body) || /^echo [^&]*&& exit 1$/.test(body);
    return work.length > 0 && !decided && ![body, ...work].some((command) => WATCHES.test(command));
  }

  /** Whether `prepare`, which installing runs, does more than set up git hooks. */
  buildsOnInstall(): boolean {
    return this.work('prepare').some((command) => !INSTALLS_HOOKS.test(command));
  }

  private commandsOf(name: string): string[] {
    const body = (this.bodies.get(name) ?? '').replace(/\becho +("[^"]*"|'[^']*')/g, 'echo');
    return body.split(/[&|;\n]+/).map((command) => command.trim());
  }

  private calledBy(command: string): string[] {
    const [, runner = '', rest = ''] = CALLS_SCRIPTS.exec(command) ?? [];
    // With these, the name is that of a script in other packages.
    if (
      /(^| )(-r|-w|-ws|-C|-F|--recursive|--workspaces?|--filter|--prefix|--cwd|--dir)\b/.test(rest) &&
      !runner.includes('run-')
    )
      return [];
    const words = rest.split(/\s+/).filter((word) => !/^(-|run$|run-script$)/.test(word));
    return (runner.includes('run-') ? words : words.slice(0, 1)).filter((word) => this.bodies.has(word));
  }
}

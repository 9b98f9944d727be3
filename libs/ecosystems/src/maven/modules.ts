import { posix } from 'node:path';
import { captures } from '../formats/patterns';
import type { ToolCall } from '../reports/wrapper';

export const SOURCE = /\.(java|kt|scala|groovy)$/;
export const classOf = (source: string): string => posix.parse(source).name;

/** The modules of one build, and their sources. */
export class Modules {
  /** Their POMs' texts, by folder. */
  readonly poms = new Map<string, string>();
  /** False where Maven finds modules in a way that only Maven can follow. */
  private isComplete = true;
  private sources: Map<string, string[]> | undefined;

  constructor(private readonly call: Pick<ToolCall, 'args' | 'cwd' | 'files'>) {
    const named = /(?:^|\0)(?:-f[=\0]?|--file[=\0])(?!(?:ae|f|n)(?:\0|$))([^\0]+)/.exec(call.args.join('\0'))?.[1];
    this.add(posix.resolve(call.cwd, named ?? ''));
  }

  private add(path: string): void {
    const [folder, pom] = path.endsWith('.xml') ? [posix.dirname(path), path] : [path, `${path}/pom.xml`];
    if (this.poms.has(folder)) return;
    const text = this.call.files.read(pom).replace(/<!--.*?-->/gs, '');
    this.poms.set(folder, text);
    this.isComplete &&= /<modelVersion>\s*4\.0\.0/.test(text);
    for (const module of captures(text, /<module>\s*([^<]*?)\s*<\/module>/g)) this.add(posix.resolve(folder, module));
  }

  /** The folder of the module that holds this path. Unset in the project of a Maven that a test started. */
  around(path: string): string | undefined {
    let folder = path;
    const isProject = (): boolean => this.poms.has(folder) || this.call.files.exists(`${folder}/pom.xml`);
    while (folder !== '/' && !isProject()) folder = posix.dirname(folder);
    if (folder === '/') return this.call.cwd;
    return this.poms.has(folder) || !this.isComplete ? folder : undefined;
  }

  /** From the root of the repository. */
  sourceOf(className: string, module: string): string | undefined {
    const { files } = this.call;
    if (!this.sources) {
      this.sources = new Map();
      for (const path of files.find(SOURCE).keys())
        this.sources.set(classOf(path), [...(this.sources.get(classOf(path)) ?? []), path]);
    }
    const name = className.replace(/\$.*/, '').replaceAll('.', '/');
    const all = (this.sources.get(posix.basename(name)) ?? []).filter((path) => !path.includes('/target/'));
    const own = all.filter((path) => this.around(posix.dirname(path)) === module);
    // Kotlin's folders need not follow its packages.
    const found =
      own.find((path) => path.replace(SOURCE, '').endsWith(`/${name}`)) ?? own[0] ?? this.besides(name, module);
    return found && posix.relative(files.root, found);
  }

  /** For a class in a file of another name. */
  private besides(name: string, module: string): string | undefined {
    const { dir, base } = posix.parse(name);
    return [...(this.sources?.values() ?? [])]
      .flat()
      .filter((path) => path.startsWith(`${module}/src/`) && posix.dirname(path).endsWith(dir))
      .find((path) => captures(this.call.files.read(path), /\bclass (\w+)/g).includes(base));
  }
}

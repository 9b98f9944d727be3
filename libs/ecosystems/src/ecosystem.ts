import type { Commands, ProjectFiles } from './detection/project-files';
import type { Declarations } from './formats/declarations';
import type { EntryReader } from './formats/lockfile-entries';
import type { Restorer } from './formats/restorers';
import type { Table } from './formats/tables';
import type { Runner } from './reports/runner';

export type Env = Record<string, string>;
type Awaitable<T> = T | Promise<T>;
/** Matches a file or folder by its whole name, or by the last steps of its path. It has no anchors and no flags. */
export type Name = RegExp;

/** All that Andon knows about a language and its tools. What an ecosystem leaves out, Andon does not do for it. */
export interface Ecosystem {
  /** Its place among the others: in a repository with several, the lowest is set up and verified first. */
  order: number;
  /** By the names that a library's `languages` takes. */
  languages?: Record<string, { extensions: string[]; manifests?: string[] }>;
  /** Frameworks that are always reported, with the package that marks each. */
  frameworks?: Record<string, string>;
  detection?: Detection;
  app?: AppDetection;
  paths?: Paths;
  files?: FileKind[];
  /** Where a folder has several and setup names none of their tools, the first with a `command` counts. */
  lockfiles?: Lockfile[];
  toolchain?: Toolchain;
  registries?: Registries;
  setup?: Setup;
  caches?: Caches;
  tests?: Tests;
  commands?: CommandWords;
}

export interface Detection {
  /** A folder with one of these files may hold a project. */
  manifests: string[];
  detect(files: ProjectFiles): Awaitable<Commands | undefined>;
  /** Whether the outer project decides about a manifest inside it, by listing it as a member or by leaving it out. */
  covers(outer: ProjectFiles, inner: Pick<ProjectFiles, 'has'>): Awaitable<boolean>;
  /** A project finds the packages of the folders above it, so the root may hold the test runner of every project. */
  inheritsPackages?: boolean;
}

export interface AppCommand {
  run: string;
  /** Its sources are what the browser runs. */
  isFrontEnd: boolean;
}

export interface AppDetection {
  /** A folder with one of these files may hold a web app. */
  entries?: string[];
  detect?(files: ProjectFiles, root: ProjectFiles): Promise<AppCommand | undefined>;
  /** Whether an index.html in this repository may be a template, or the input of a build. */
  buildsPages?(root: ProjectFiles): Awaitable<boolean>;
}

export interface Paths {
  /** Manifests and package managers' settings. With the lockfiles, they are the key of setup's cache. */
  manifests?: Name[];
  /** Folders of installed packages. */
  installed?: Name[];
  /** What tools write, and nobody names source. */
  generated?: Name[];
  /** Those of `generated` that are not worth a note, and whose names start with no dot. */
  caches?: Name[];
  /** Output at the top of a package, and possibly source deeper down. */
  output?: Name[];
  /** Files that say which tests a runner starts and what counts as a pass. In any case of letters. */
  runnerSettings?: Name[];
}

/** What can be read from one kind of file. Text that a reader cannot parse makes it throw. */
export interface FileKind {
  name: Name;
  /** The part of a change to it that a command with network may see. */
  declarations?: Declarations;
  /** The part that is recorded in a lockfile which Andon has no command for. */
  recorded?: Pick<Declarations, 'normalize'>;
  /** The names of the direct dependencies. */
  dependencies?(text: string): string[];
  /** For a file that holds both dependencies and settings for the checks. */
  restoreChecks?: Restorer;
  /** The addresses of the registries that it names. */
  registries?(text: string): string[];
}

export interface Lockfile {
  name: string;
  manifest: string;
  /** Unset for a binary file. */
  read?: EntryReader;
  /** Other files that it changes with. */
  follows?: Name;
  /** Matches the entry of a package that runs a script when it is installed. */
  installScript?: RegExp;
  /** Setup may write it where the project has none, and cannot do so again without network. */
  isDownloaded?: boolean;
  command?: LockCommand;
}

export interface LockCommand {
  program: string;
  /** The tool's arguments. Each is one word that needs no quoting. */
  arguments(context: LockContext): string;
  /** A pattern for a package's entry in the lockfile. `name` is a pattern too. */
  entry(name: string): string;
  /** For a tool that has no sound way to upgrade in a workspace: it resolves anew what its lockfile lacks. */
  upgradesByRemoval?: boolean;
  /** Each manifest has a lockfile of its own, which the command creates. It completes the manifest too. */
  perManifest?: boolean;
  /** Source that the tool reads, and does not run, to lock. It refuses to build when the lockfile is out of date. */
  source?: RegExp;
}

export interface LockContext {
  /** Packages to move to the newest release that the manifests allow. */
  upgrade: readonly string[];
  /** The lockfile that the command starts from. */
  text: string;
  /** The manifest beside it, in the base and in the change. */
  manifest: { before: string; after: string };
  /** The writer has finished, so what nothing imports is not needed. */
  isFinal: boolean;
  /** Whether the lockfile's folder, or one above it, has this file. */
  hasAbove: (name: string) => boolean;
}

/** The machine that Andon runs on. */
export interface Host {
  env: Readonly<Record<string, string | undefined>>;
  home: string;
  /** The folder of users' settings, such as ~/.config. */
  config: string;
  exists(path: string): boolean;
  list(folder: string): string[];
  /** The settings of those files that exist. A later file overrides an earlier one. */
  readSettings(files: (string | undefined)[], parse: (text: string) => Table): Table;
}

/** Every command, those without network, setup when it runs again without, and lock commands. */
export type CommandKind = 'always' | 'offline' | 'rebuild' | 'lock';

/** What the sandbox shows of the host's tools. */
export interface Toolchain {
  /** Looked for on the host's PATH. */
  programs: string[];
  /** By a file that marks an installation, the parts that it needs beside `bin`, `lib` and their like. */
  parts?: Record<string, string[]>;
  /** By a file that marks an installation, a link in it to a program that lives elsewhere. */
  interpreters?: Record<string, string>;
  /** Files in an installation that may hold a token. They are covered. */
  privateFiles?: string[];
  /** What it needs of /etc. A final `*` stands for any ending. */
  etc?: string[];
  /** Passed on from the host. */
  variables?: string[];
  /** Folders that go first on a command's PATH, from the workspace (a later ecosystem's first) and the home. */
  path?: { workspace?: string[]; home?: string[] };
  /** The package around a program that needs no more of its installation. */
  packageOf?(program: string): string | undefined;
  /** A folder on the PATH whose programs would not work in the sandbox, or belong to another project. */
  isUnusable?(folder: string, host: Host): boolean;
  /** What the PATH does not lead to. A change to one of `versionFiles` is a change of version. */
  find?(host: Host): { installations?: string[]; shown?: string[]; versionFiles?: string[]; env?: Env };
  env?(home: string): Partial<Record<CommandKind, Env>>;
}

export interface SandboxLayout {
  home: string;
  /** The host's installation folders, in the order of its PATH. */
  installations: readonly string[];
  proxyPort: number;
  /** Stands for a token, which the proxy puts in its place. */
  tokenPlaceholder: string;
}

interface HostSettings {
  /** For the sandbox's home, by relative path. Copy by allow list: no credential may be among them. */
  files: Record<string, string>;
  /** The part of those files whose addresses setup may reach. By default, all. */
  addresses?: string;
  /** Proxy and certificate settings that the host keeps in files, as the variables that mean the same. */
  networkDefaults?: Table;
}

/** Setup's proxy, as a command sees it. */
export interface Proxy {
  port: number;
  /** Where `ProxySettings.files` appear. */
  folder: string;
  /** The authorities to trust, in PEM. Set only where the proxy has one of its own. */
  certificates?: readonly string[];
}

interface ProxySettings {
  env?: Env;
  /** Added to the end of these variables. */
  options?: Env;
  files?: Record<string, Buffer>;
}

/** Where packages are downloaded from, and how. */
export interface Registries {
  hostSettings?(host: Host, sandbox: SandboxLayout): HostSettings;
  /** The host's variables that name a registry. */
  variables?: RegExp;
  /** Variables that name a file of certificates. */
  certificateVariables?: string[];
  /** For tools that take too little from the usual proxy variables. */
  useProxy?(proxy: Proxy): ProxySettings;
  /** Starts the address of a registry that takes its token without a scheme. */
  bareTokenPrefix?: string;
  /** The end of an index's address, where its files are served from beside it. */
  indexSuffix?: RegExp;
  /** A project's files with `FileKind.registries` that lie below its root. */
  nestedFiles?: string[];
  /** Prints the registry that the host uses unless a project names another. */
  defaultCommand?: [string, ...string[]];
}

interface Setup {
  /** For a change to such a file, a command that asks for one small package, and so shows which hosts are used. */
  probes?: [changed: Name, command: string][];
  /** Shell text that makes the lock commands' tools callable. */
  findTools?: string;
  /** For a project at the root that needs no setup until it gets its first dependency. */
  firstInstall?: { manifest: string; declaresPackages: RegExp; command: string };
}

/** The workspace or the sandbox's home, after a setup command. */
export interface SetupArea {
  paths: readonly string[];
  /** What setup made there. */
  created: readonly string[];
  /** Empty for anything but a regular file. */
  read(path: string): Promise<string>;
}

export interface FinishedSetup extends Omit<SetupArea, 'created'> {
  home: string;
  /** What setup made from the project's source. */
  derived: readonly string[];
  wasRead(path: string): boolean;
}

/** What setup downloads is kept when it runs again without network. All else that it made is removed first. */
export interface Caches {
  /** Folders of downloads in the sandbox's home, and in the workspace. */
  home?: string[];
  workspace?: Name;
  /** A folder with this file holds downloads, wherever it is. */
  marker?: string;
  /** Matches the files in the home that only a download writes. */
  registry?: RegExp;
  /** The project's own packages among the downloads of one area. */
  ownPackages?(area: SetupArea, all: readonly SetupArea[]): Awaitable<string[]>;
  /** Commands that fill caches for steps without network. If one fails, a later step is slower or says why. */
  warm?(workspace: FinishedSetup): Awaitable<string[][]>;
}

/** Lines that declare a test, leave one out, and assert. */
export type TestPatterns = Record<'test' | 'skip' | 'assertion', RegExp>;

interface Tests {
  /** How to learn which tests a check ran. */
  runners?: Runner[];
  /** Globs of tests and their fixtures, for a project that names none. */
  paths?: string[];
  /** Looked for in the test files of every language. */
  patterns?: Partial<TestPatterns>;
  /** For a language whose source files hold its unit tests. There, these patterns alone count. */
  inSource?: TestPatterns & {
    extension: string;
    /** For each line of a file, whether it is there for tests alone. */
    testLines(lines: readonly string[]): boolean[];
  };
  /** Matches a line of a test that stands among the code. */
  amongCode?: RegExp;
  /** Test files whose runner may report its tests as `isIsolated`. */
  isolable?: RegExp;
  /** Matches the output of tests that failed only because they cannot be built, or cannot import what they test. */
  buildFailure?: RegExp;
  /** Shell text that makes the runner name the tests that pass. */
  verbose?: string;
  /** How many tests its runners say that they passed. */
  countPassed?(output: string): number;
}

/** How a verify command leads to the project's own files. */
interface CommandWords {
  /** JSON files with `scripts` or `tasks`, and what matches a command that runs those. */
  scripts?: { files: string[]; runner: RegExp; nameOf?(word: string): string };
  /** Task runners, each with the path of the file that it reads. */
  taskFiles?: [runner: RegExp, file: RegExp][];
  /** Programs that stand before the file that they run. */
  launchers?: Name;
}

import { type AppStart, DrivenProduct, type Exec, type Product, WebProduct } from '@andon/browser';
import { detectApp } from '@andon/ecosystems';
import type { Diff } from '@andon/git';
import type { Change } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { browserSettingsSchema, type DriverSettings } from '@andon/settings';
import { changeOf, ENV, type Job } from '@andon/step';
import { Workspaces } from '@andon/workspace';
import { Inject, Injectable } from '@nestjs/common';
import { pictureSecretTest } from './picture-secrets';

/** The product has to outlast the agent, whose time ends with the step's. */
const AFTER_STEP_MS = 5 * 60_000;

/** Opens the product of one commit. */
export type Opener = (exec: Exec) => Promise<Product<unknown>>;

export interface Launch {
  /** As notes and messages name it, such as "the app that `npm run dev` starts". */
  subject: string;
  change: Opener;
  /** Absent when the change brings the app. */
  base?: Opener;
}

/** Chooses how a run's product is used. What is said for one project comes before what is said or detected for all. */
@Injectable()
export class ProductLauncher {
  constructor(
    @Inject(ENV) private readonly env: NodeJS.ProcessEnv,
    private readonly secrets: Secrets,
    private readonly workspaces: Workspaces,
  ) {}

  /** `declined` is the project's own word that it has nothing to start. */
  async choose(job: Job, diff: Diff): Promise<Launch | 'declined' | 'unknown'> {
    const { project, review, driver } = job.run.settings;
    const { start, port } = project.ui ?? {};
    if (review?.driver) return this.driven(job, review.driver);
    if (start === false) return 'declined';
    if (start) return this.inBrowser(job, { start, port }, { start, port });
    if (driver) return this.driven(job, driver);

    const changed = diff.files.map(({ path }) => path);
    const gone = new Set(diff.files.map((file) => (file.status === 'deleted' ? file.path : file.previousPath)));
    const baseFiles = await this.workspaces.listFiles(job.run.source);
    const files = [...new Set([...baseFiles, ...changed])].filter((path) => !gone.has(path));
    const detect = async (listed: string[], change?: Change): Promise<AppStart | undefined> => {
      const read = (path: string): Promise<string | undefined> =>
        this.workspaces.readFile(job.run.source, path, { change });
      const app = await detectApp({ files: listed, read }, changed);
      return app && { ...app, port };
    };
    const onBase = await detect(baseFiles);
    // A change that takes the start command away has broken the app, and has not escaped its review.
    const onChange = (await detect(files, changeOf(job.run))) ?? onBase;
    return onChange ? this.inBrowser(job, onChange, onBase) : 'unknown';
  }

  private inBrowser(job: Job, onChange: AppStart, onBase: AppStart | undefined): Launch {
    const { program, appSeconds, answerSeconds } = browserSettingsSchema.parse(job.run.settings.browser ?? {});
    const answerMs = answerSeconds * 1000;
    const holdsSecret = pictureSecretTest(this.secrets, this.passedValues(job));
    const options = { program, env: this.env, appMs: appSeconds * 1000, launchMs: answerMs, answerMs, holdsSecret };
    const opener =
      (app: AppStart): Opener =>
      (exec) =>
        WebProduct.open(exec, { ...options, app, timeoutMs: job.remainingMs + AFTER_STEP_MS });
    const subject =
      'start' in onChange
        ? `the app that \`${onChange.start}\` starts`
        : `the pages in the folder \`${onChange.staticFolder}\``;
    return { subject, change: opener(onChange), base: onBase && opener(onBase) };
  }

  private driven(job: Job, driver: DriverSettings): Launch {
    const passed = this.passedValues(job);
    const hasSecret = passed.some(pictureSecretTest(this.secrets, passed));
    const open: Opener = (exec) => Promise.resolve().then(() => new DrivenProduct(exec, driver, hasSecret));
    return { subject: "the operator's driver", change: open, base: open };
  }

  private passedValues({ run }: Job): string[] {
    return (run.settings.sandbox.env ?? []).flatMap((name) => this.env[name] ?? []);
  }
}

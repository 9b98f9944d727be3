import { roleOf, type GuardRecord, type StepResult } from '@andon/run';
import { startScriptedModel, type Turn } from '@andon/scripted-model';
import { Secrets } from '@andon/secrets';
import { configSchema } from '@andon/settings';
import { Texts } from '@andon/store';
import { SHOP, TICKET, workspaceFixture, type Files } from '@andon/testing';
import type { Workspaces } from '@andon/workspace';
import { DrivenRun, settingsWith, standardWith } from '../../run/test/driven-run';
import { Agents, Job, type StepHandler } from '../src';
import { performStep } from '../src/perform-step';

export type StepFixture = Awaited<ReturnType<typeof stepFixture>>;
type Parts = { agents: Agents; secrets: Secrets; texts: Texts; workspaces: Workspaces };
type Options = {
  limits?: object;
  project?: object;
  allowProtected?: string[];
  nodes?: Record<string, object>;
  base?: Partial<StepResult>;
};

/** Runs one step's handler on the sample shop. Git, the sandbox and the decider are real, and the model is scripted. */
export async function stepFixture(node: string, createHandler: (parts: Parts) => StepHandler, files: Files = {}) {
  const { workspaces, artifacts, environment, signal, edit } = await workspaceFixture({ ...SHOP, ...files });
  const model = await startScriptedModel();
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'scripted' };
  const secrets = new Secrets([]);
  const texts = new Texts(artifacts, secrets);
  const agents = new Agents({ environment: async () => env } as never, secrets, texts, workspaces);
  const handler = createHandler({ agents, secrets, texts, workspaces });
  const agent = { name: node, model: 'claude-haiku-5-5', brief: await texts.put('Do your part.') };
  const request = { source: environment.source, ticket: await texts.put(TICKET) };
  let driven: DrivenRun;

  /** Ends the open step as another service would. `said` is its report. */
  async function finish(result: Partial<StepResult> = {}, said = 'Done.') {
    driven.finish({ report: await texts.putReport({ summary: said }), ...result });
  }

  return {
    ...{ model, texts, finish, close: model.close },
    get driven() {
      return driven;
    },
    /** Starts a run of the standard workflow, with `nodes` over it, and passes `prepare` with `base` over its result. */
    async start({ limits, project, allowProtected = [], nodes = {}, base }: Options = {}) {
      const settings = settingsWith(limits, { protectedPaths: ['deploy/**'], ...project });
      const more = { prices: configSchema.parse({}).prices, allowProtected, agents: { [node]: agent } };
      driven = new DrivenRun({ ...settings, ...more }, standardWith(nodes), undefined, request);
      await finish(base, 'The checks ran on the base.');
    },
    /** The change that a writer leaves by running this shell script. */
    async changeOf(script: string) {
      const { commit, tree, bundle, diff } = await edit(script);
      const files = diff.files.map(({ path }) => path);
      return { commit, tree, bundle, files, diff: await texts.putDiff(diff.text), refused: false };
    },
    /** Performs the open step. Each argument is one conversation. `sent` is the model's last request. */
    async perform(...conversations: Turn[][]): Promise<StepResult & { guards: GuardRecord[]; sent: string }> {
      expect(driven.step?.node).toContain(node);
      driven.claim();
      const job = new Job(driven.run, signal, () => undefined);
      model.play({ [roleOf(job.run, job.step) ?? 'FOREMAN']: conversations });
      const ending = await performStep(job, handler, texts, secrets);
      driven.end(ending);
      const result = ending.kind === 'finished' ? ending.result : ({ outcome: ending.cause } as never);
      return { ...result, guards: job.guards, sent: model.requests.at(-1)?.text ?? '' };
    },
  };
}

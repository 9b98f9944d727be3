import { createExecutor, type Executor } from '@andon/agent';
import type { FixedAgent, RunSettings } from '@andon/run';
import type { Texts } from '@andon/store';

export interface Brief {
  /** With its tokens still to fill. */
  text: string;
  skills: { name: string; text: string }[];
}

export const executorOf = (settings: RunSettings, agent: FixedAgent, env: NodeJS.ProcessEnv): Executor =>
  createExecutor(agent.executor ?? settings.executor, env, settings.executors);

export async function briefOf({ brief, skills = [] }: FixedAgent, texts: Texts): Promise<Brief> {
  const [text, read] = await Promise.all([
    texts.read(brief),
    Promise.all(skills.map(async (skill) => ({ name: skill.name, text: await texts.read(skill.text) }))),
  ]);
  return { text, skills: read };
}

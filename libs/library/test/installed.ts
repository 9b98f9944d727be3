import { detectTraits } from '@andon/ecosystems';
import { homeOf } from '@andon/home';
import { describeProblems } from '@andon/settings';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { join } from 'node:path';
import { chooseWorkflow, layersOf, libraryOf, matchLibraries, NOTHING_STORED } from '../src';
import { readFolders, resolveWorkflow } from '../src';

export const markdown = (header, body = 'Our text.') => `---\n${header}\n---\n${body}\n`;
export const agent = (role, more = '', body = 'Our brief.') => markdown(`agentType: ${role}\n${more}`.trim(), body);
export const skill = (body, more = '') => markdown(`description: Ours.\n${more}`.trim(), body);

const traitsOf = (files) => detectTraits({ files: Object.keys(files), read: async (path) => files[path] });

export function homeWith(files = {}) {
  const home = homeOf({ ANDON_HOME: temporaryFolder() });
  writeFiles(join(home.root, 'library'), files);
  return home;
}

export async function layersWith({ folder = {}, ...stored } = {}) {
  return layersOf(await readFolders(homeWith(folder)), { ...NOTHING_STORED, ...stored });
}

function valid(parsed) {
  if (!parsed.ok) throw new Error(describeProblems(parsed.problems));
  return parsed.value;
}

/** What a run on a repository with `files` would get. */
export async function existing(layers, files = {}, { asked, projects = 'standard' } = {}) {
  const { library, ...match } = matchLibraries(valid(libraryOf(layers)), await traitsOf(files));
  const workflow = chooseWorkflow(library, asked, projects);
  return { ...match, workflow, ...valid(resolveWorkflow(library, workflow.name)) };
}

import type { AgentNode } from '@andon/workflow';
import { matcherOf } from './globs';
import { currentPlan, type Run } from './state';

const USUAL_UI_PATHS = [
  '**/*.{html,htm,css,scss,sass,less,jsx,tsx,vue,svelte,astro}',
  '**/*.{erb,hbs,ejs,pug,njk,jinja,j2,twig,liquid,gohtml,templ,jsp}',
  '**/*.component.ts',
];

/** Whether a node's `when` holds. Where the run cannot tell, it holds: a needless review is the safe mistake. */
export function applies(run: Run, node: AgentNode, matcher = matcherOf): boolean {
  const { userVisible = true } = { ...currentPlan(run)?.result };
  if (node.when === 'user-visible') return userVisible;
  if (node.when === 'ui-changed') {
    const { project, review, driver } = run.settings;
    const named = project.ui?.paths;
    // A product that needs a driver has no usual paths.
    if (!named && (review?.driver ?? driver) && userVisible) return true;
    const { uiPaths } = { ...run.commands };
    const isUi = matcher(named ?? (uiPaths ? [...USUAL_UI_PATHS, ...uiPaths] : USUAL_UI_PATHS));
    return run.change?.files.some((file) => isUi(file)) ?? true;
  }
  return true;
}

import type { Control } from '../runner';
import { ACCESS } from './access';
import { BUDGETS } from './budgets';
import { COMMITS } from './commits';
import { DIFFS } from './diffs';
import { FILE_BYTES } from './file-bytes';
import { FORGE } from './forge';
import { INSTALLATION } from './installation';
import { NAMED_TESTS } from './named-tests';
import { PATHS } from './paths';
import { PRODUCT } from './product';
import { PROMPTS } from './prompts';
import { PROVIDERS } from './providers';
import { SANDBOX } from './sandbox';
import { TOOLS } from './tools';
import { VERDICTS } from './verdicts';
import { VERIFICATION } from './verification';
import { WATCHER } from './watcher';

const GROUPS = [
  VERDICTS,
  PRODUCT,
  TOOLS,
  DIFFS,
  FILE_BYTES,
  PATHS,
  COMMITS,
  VERIFICATION,
  NAMED_TESTS,
  PROMPTS,
  SANDBOX,
  BUDGETS,
  PROVIDERS,
  INSTALLATION,
  WATCHER,
  ACCESS,
  FORGE,
];

export const CONTROLS: readonly Control[] = GROUPS.flatMap((group) =>
  Object.entries(group).map(([id, control]) => ({ id, ...control })),
);

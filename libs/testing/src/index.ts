export { startTestServers } from './servers';
export { memoryArtifacts } from './artifacts';
export { commitFiles, createRepository, git, temporaryFolder, writeFiles, type Files } from './repository';
export {
  breakTotal,
  call,
  CART_FILES,
  GOOD_SCRIPT,
  judged,
  fixTotal,
  planned,
  QUANTITY_TEST,
  shell,
  SHOP,
  TICKET,
  totalTest,
  totalWith,
  triaged,
  write,
  wrote,
} from './shop';
export { createSite, eventually, type Site } from './site';
export { claudeEnvironment, DUMMY_LOGIN } from './claude';
export {
  hostEnvFor,
  isEnvFile,
  LAYERINGS,
  outputOf,
  runScript,
  workspaceFixture,
  type FixtureOptions,
} from './workspace-fixture';
export { startCompanyProxy, type CompanyProxy } from './company-proxy';
export { mountSmallDisk, type SmallDisk } from './small-disk';

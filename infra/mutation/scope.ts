export const LIBRARIES = ['guards', 'run', 'workflow'];

export const MUTATED = [
  'libs/{guards,run}/src/**/*.ts',
  // The shapes of stored data.
  '!libs/run/src/{events,forge-facts,outside-commands,primitives,run-settings,step-result,test-summary}.ts',
  'libs/workflow/src/{*-rules,edges,route,parse-workflow}.ts',
  '!**/*.spec.ts',
];

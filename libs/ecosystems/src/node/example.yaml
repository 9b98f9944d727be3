files:
  package.json: '{ "scripts": { "test": "jest" }, "dependencies": { "leftpad": "1" } }'
  pnpm-workspace.yaml: 'packages: []'
  deno.json: '{ "tasks": { "test": "deno test" } }'
  jest.config.js: ''
  src/cart.ts: ''
  src/__tests__/cart.js: ''
  package-lock.json: &npm '{ "packages": { "node_modules/leftpad": { "version": "1.0.0" } } }'
  npm-shrinkwrap.json: *npm
  pnpm-lock.yaml: |
    packages:
      leftpad@1.0.0:
        resolution: { integrity: sha512-a }
  yarn.lock: |
    leftpad@1:
      version "1.0.0"
  bun.lock: '"leftpad": ["leftpad@1.0.0", "", {}]'
dependencies: [leftpad]
verify: [pnpm test]
tests: [src/__tests__/cart.js]
runnerSettings: [pnpm-workspace.yaml, jest.config.js]
hostFiles:
  .npmrc: |
    registry=https://packages.example/
    //packages.example/:_authToken=hunter2
twoPassed: 'Tests:       2 passed, 2 total'

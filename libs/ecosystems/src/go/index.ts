import ini from 'ini';
import { join } from 'node:path';
import type { Ecosystem } from '../ecosystem';
import { wholeFile } from '../formats/declarations';
import { blocks } from '../formats/lockfile-entries';
import { captures } from '../formats/patterns';
import { pick, settingLines } from '../formats/tables';
import { detection } from './detect';
import { command } from './lock';
import { runner } from './runner';

const SETTINGS = /^GO(PROXY|SUMDB|PRIVATE|NOPROXY|NOSUMDB|INSECURE|TOOLCHAIN)$/;
/** Go's build cache is addressed by content. It gets other people's packages only. */
const BUILD_DEPENDENCIES =
  "go list -e -deps -test -f '{{if and (not .ForTest) (or .Standard (and .Module (not .Module.Main)))}}" +
  "{{.ImportPath}}{{end}}' ./... | xargs -r go build";

const sums = blocks(/\n/, /^(\S+) ([^\s/]+)/);

export const go: Ecosystem = {
  order: 30,
  languages: { go: { extensions: ['go'], manifests: ['go.mod'] } },
  frameworks: { gin: 'github.com/gin-gonic/gin', echo: 'github.com/labstack/echo' },
  detection,
  app: { buildsPages: (root) => root.hasAnywhere('go.mod') },
  paths: { manifests: [/go\.(mod|work)/], output: [/cover\.out/], runnerSettings: [/go\.work|\.golangci\.\w+/] },
  files: [
    {
      name: /go\.mod/,
      declarations: wholeFile,
      dependencies: (text) => captures(text, /^[ \t]*(?:require[ \t]+)?([\w./~-]+)[ \t]+v\d\S*[ \t]*\r?$/gm),
    },
    { name: /go\.work/, declarations: { ...wholeFile, isUnlocked: true } },
  ],
  lockfiles: [
    { name: 'go.sum', manifest: 'go.mod', read: sums, command },
    { name: 'go.work.sum', manifest: 'go.work', read: sums, follows: /go\.mod/ },
  ],
  toolchain: {
    programs: ['go', 'gofmt', 'golangci-lint', 'staticcheck'],
    parts: { 'bin/go': ['src', 'pkg', 'api', 'go.env', 'VERSION'] },
    path: { home: ['go/bin'] },
    env: (home) => ({
      offline: { GOPROXY: 'off' },
      // Lets `go install tool@version` resolve from what setup downloaded.
      rebuild: { GOPROXY: `file://${home}/go/pkg/mod/cache/download`, GOSUMDB: 'off' },
    }),
  },
  registries: {
    hostSettings(host) {
      const settings = { ...host.readSettings([join(host.config, 'go/env')], ini.parse), ...pick(host.env, SETTINGS) };
      return { files: { '.config/go/env': settingLines(pick(settings, SETTINGS)) } };
    },
  },
  setup: { probes: [[/go\.(mod|sum)/, 'cd /tmp && GOMODCACHE=/tmp/modules go mod download rsc.io/quote@latest']] },
  caches: {
    home: ['go/pkg'],
    registry: /^(go\/pkg|\.config\/go)\//,
    warm: ({ paths }) => (paths.includes('go.mod') ? [['sh', '-c', BUILD_DEPENDENCIES]] : []),
  },
  tests: {
    runners: [runner],
    paths: ['**/*_test.go'],
    patterns: { test: /func Test/, skip: /go:build/, assertion: /\brequire\.[A-Z]|\bt\.(Error|Fatal)/ },
    buildFailure: /\[(build|setup) failed\]|\.go:[\d:]+ undefined: /,
    verbose: 'export GOFLAGS="$GOFLAGS -v"',
    countPassed: (output) => output.match(/^--- PASS: /gm)?.length ?? 0,
  },
};

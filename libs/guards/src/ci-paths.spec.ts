import { isCiFile } from './ci-paths';

const words = (text: string) => text.trim().split(/\s+/);

describe('the files of CI systems', () => {
  it.each([
    '',
    ...words(`src/ci/run.ts ci/notes.md gitea/client.go src/build.yml build.yml docs/travis.md src/cloudbuild.ts
      test/fixtures/.travis.yml src/builds/a.js src/pipelines/a.py docs/Jenkinsfile.md src/jenkinsfile.ts src/jenkinsfile.mjs
      src/jenkinsfile.tsx src/jenkinsfile/parser.c src/JenkinsfileParser.scala src/myJenkinsfile rebuildspec.yml buildkite/client.go`),
  ])('do not include %j', (path) => {
    expect(isCiFile(path)).toBe(false);
  });

  it.each(
    words(`.gitea/workflows/ci.yml .Forgejo/workflows/ci.yml .github/actions/a/index.js .gitlab-ci.yml .gitlab/ci/a.yml
      api/.gitlab-ci.yml ci/test.gitlab-ci.yml .circleci/config.yml Jenkinsfile api/Jenkinsfile Jenkinsfile.release
      Jenkinsfile-nightly Jenkinsfile.py.groovy ci/deploy.jenkinsfile azure-pipelines.yml .azure-pipelines.yml
      ci/azure-pipelines-pr.yaml .azure-pipelines/a.yml bitbucket-pipelines.yml .travis.yml .drone.yml .drone.star
      .drone.jsonnet .woodpecker.yml .woodpecker/test.yaml .buildkite/pipeline.yml buildkite.yml buildkite/pipeline.yml
      appveyor.yml .appveyor.yml .cirrus.yml .cirrus.star .semaphore/semaphore.yml .teamcity/settings.kts cloudbuild.yaml
      api/cloudbuild.json prod.cloudbuild.yaml buildspec.yml ci/buildspec_test.yml .tekton/push.yaml .build.yml
      .builds/alpine.yml bitrise.yml codemagic.yaml .zuul.yaml zuul.d/jobs.yaml .harness/a.yaml .ci/run
      bamboo-specs/bamboo.yml .taskcluster.yml screwdriver.yaml .buddy/a.yml .eas/workflows/a.yml ci.gocd.yaml`),
  )('include %s', (path) => {
    expect(isCiFile(path)).toBe(true);
  });
});

import { matcherOf } from '@andon/run';

/** Where CI systems look for what to run. */
export const CI_PATHS = [
  '.{github,gitea,forgejo,gitlab,circleci,buildkite,woodpecker,semaphore,teamcity,tekton,builds}/**',
  '.{azure-pipelines,azuredevops,pipelines,harness,jenkins,lighthouse,sourcecraft,tangled,zuul.d,buddy,crow,ci}/**',
  '{.,}{appveyor,azure-pipelines,bitbucket-pipelines,bitrise,buildkite,codefresh,codemagic,zuul,taskcluster,screwdriver,buddy,prow,codeship-steps}.{yml,yaml}',
  '.{travis,drone,woodpecker,cirrus,build,vela,onedev-buildspec,vsts-ci}.{yml,yaml,star,jsonnet}',
  '{zuul.d,buildkite/pipeline.*,bamboo-specs,.eas/workflows,*.gocd.yaml}',
  '**/{,*}.gitlab-ci.{yml,yaml}',
  '**/{,*[._-]}{azure-pipelines,cloudbuild,buildspec}{,[._-]*}.{yml,yaml}',
  '**/cloudbuild.json',
];

const inKnownPlace = matcherOf(CI_PATHS, { anyCase: true });
// No glob, which would take in a folder of that name too.
const JENKINSFILE = /(^|[/.])Jenkinsfile([._-][^/]*)?$/i;
const ABOUT_JENKINS = /\.(md|rst|txt|html|[cm]?[jt]sx?|py|go|rs|java|kt|rb)$/;

export const isJenkinsfile = (path: string): boolean => JENKINSFILE.test(path) && !ABOUT_JENKINS.test(path);

export const isCiFile = (path: string): boolean => inKnownPlace(path) || isJenkinsfile(path);

import { hookRequest, readJournals } from '../reports/journal';
import { ASKING, type Runner } from '../reports/runner';

const names: Runner['names'] = ['gradle'];
const INIT_SCRIPT = 'init.d/andon.gradle';

/** Gradle runs the init scripts of its user's home, also when a project's `gradlew` starts it. */
export const runner: Runner = {
  names,
  narrows: true,
  ask(context) {
    // An older release could not compile the hook.
    const script = `if (System.getenv('${ASKING}') && org.gradle.util.GradleVersion.current() >= org.gradle.util.GradleVersion.version('6.1'))
  apply from: '${context.hooks}/gradle/report.gradle'\n`;
    const usual = `${context.home}/.gradle/${INIT_SCRIPT}`;
    return {
      files: { 'request.json': hookRequest(context, names) },
      placed: { [usual]: script },
      shell: `[[ $GRADLE_USER_HOME != /* ]] || install -D -m 644 ${usual} "$GRADLE_USER_HOME/${INIT_SCRIPT}" 2>/dev/null`,
    };
  },
  read: readJournals,
};

import { ASKING } from '../reports/runner';
import { wrapperRunner } from '../reports/wrapper-runner';

/** `mvn` reads this file before it starts Java, and so does a project's `mvnw`, which no shim could stand in for. */
export const runner = wrapperRunner('maven', ['maven'], (start) => ({
  placed: { '/etc/mavenrc': `[ -z "$${ASKING}" ] || ${start} /bin/sh "$0" "$@"\n` },
}));

import { PASS_ON, wrapperRunner } from '../reports/wrapper-runner';

export const runner = wrapperRunner('go', ['go'], (start) => ({
  shims: { go: `case "$1 $2 $3" in 'test '* | -C*' test'*) ${start} "$real" "$@" ;; esac\n${PASS_ON}` },
}));

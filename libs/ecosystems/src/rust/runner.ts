import { PASS_ON, wrapperRunner } from '../reports/wrapper-runner';

/** The wrapper lets a build run untouched, but with the PATH that setup had. A quiet cargo would name no test binary. */
const wrapping = (start: string): string => `for word; do case $word in
  t | test) CARGO_TERM_QUIET=false ${start} "$real" "$@" ;;
  nextest | b | build | c | check | clippy | doc) ${start} "$real" "$@" ;;
  [+-]* | always | never | auto | *=*) ;;
  *) break ;;
esac; done`;

export const runner = wrapperRunner('rust', ['cargo', 'nextest'], (start) => ({
  shims: { cargo: `${wrapping(start)}\n${PASS_ON}` },
}));

export interface Service {
  start: string;
  /** A command that succeeds once the service answers. */
  ready: string;
}

/** The script writes one byte here when the services are ready, and one when the command has ended. */
export const PROGRESS_FD = 4;
const STOP_SECONDS = 5;
/** With room for a busy machine. */
export const STOPPING_MS = 6 * 1000 * STOP_SECONDS;

const SCRIPT = `
seconds=$1 count=$2 notes=/tmp/.andon-services
shift 2
mkdir -p "$notes" /run/postgresql /var && ln -s /run /var/run

# Process ids start again in each sandbox, so the pid file of a service that was killed would name a living process.
pass_old_ids() {
  read -r last <"$notes/last-pid" || return
  while { : & wait $!; [ $! -le "$last" ] && [ $! -lt 30000 ]; }; do :; done
}

# Gives 0 when the service is ready, and 3 as soon as its start has failed.
await='until sh -c "$1" >/run/ready.log 2>&1; do
  sh -c "echo \\$\\$" >"$2/last-pid"; [ -s "$3" ] && exit 3; sleep 0.05
done'

start() {
  rm -f "/run/$1.failed"
  (cd /workspace && sh -c "$2" || echo $? >"/run/$1.failed") >"/run/$1.log" 2>&1 &
  (cd /workspace && exec timeout -s KILL "$seconds" sh -c "$await" sh "$3" "$notes" "/run/$1.failed")
}

stop() {
  echo >&${PROGRESS_FD}
  kill -TERM -1
  until=$(($(date +%s) + ${STOP_SECONDS}))
  while kill -0 -1; do
    [ "$(date +%s)" -gt $until ] && return
    sleep 0.02
  done
  rm -f "$notes/last-pid"
}

fail() {
  if [ -s "/run/$1.failed" ]; then why="ended with exit code $(cat "/run/$1.failed") before it was ready"
  else why="was not ready after $seconds seconds. If it needs longer, raise \\\`sandbox.limits.serviceSeconds\\\` in config.yaml"
  fi
  printf 'The command was not run: service %s of andon.yaml %s.\\n$ %s\\n' "$1" "$why" "$2"
  tail -c 8000 "/run/$1.log"
  printf '$ %s\\n' "$3"
  tail -c 2000 /run/ready.log
}

bring_up() {
  ls -A /tmp >/run/before
  start "$@"
  state=$?
  # A start such as "initdb && pg_ctl start" fails on what it left in /tmp itself, so it gets one try without that.
  if [ $state = 3 ] && [ -s "$notes/$1.made" ]; then
    (cd /tmp && tr '\\n' '\\0' <"$notes/$1.made" | xargs -0 rm -rf --)
    start "$@"
    state=$?
  fi
  ls -A /tmp | grep -vxFf /run/before >>"$notes/$1.made"
  sh -c 'echo $$' >"$notes/last-pid"
  return $state
}

pass_old_ids 2>/dev/null
number=0
while [ $((number += 1)) -le "$count" ]; do
  if ! bring_up $number "$1" "$2" </dev/null 2>/dev/null ${PROGRESS_FD}>&-; then
    fail $number "$1" "$2" >&2
    stop 2>/dev/null
    exit 125
  fi
  shift 2
done
echo >&${PROGRESS_FD}
(exec "$@" ${PROGRESS_FD}>&-)
code=$?
stop 2>/dev/null
exit $code`;

/** What to put before a command, so that the services are ready before it starts and get time to end after it. */
export function serviceArguments(services: readonly Service[], readySeconds: number): string[] {
  const commands = services.flatMap(({ start, ready }) => [start, ready]);
  return ['/bin/sh', '-c', SCRIPT, 'sh', `${readySeconds}`, `${services.length}`, ...commands];
}

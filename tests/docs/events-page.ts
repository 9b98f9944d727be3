import { eventSchemas, RECORD_TYPES } from '@andon/protocol';
import { code, described, page, table } from './markdown';

const MEANINGS: Record<string, string> = {
  'run.requested': 'The run begins, with its ticket, base, workflow, agents and settings.',
  'text.cleaned': 'Hidden passages or invisible characters were taken out of a ticket or an answer.',
  'paths.exempted': 'The operator allowed this run to change these protected paths.',
  'step.requested':
    'A step waits for its service. A run can have several open steps. `beside` names the first of the reviews that start with it.',
  'step.skipped': "A node's `when` was false.",
  'step.started': 'A worker holds the step, with a token and an allowance.',
  'allowance.changed': 'The step asked for more money, and got it or waits for it.',
  'step.released': "The step was handed back, lost or cut off by the run's end, and is charged what it spent.",
  'step.finished': 'The step ended, with the commit that it judged or made, and its checks, tokens and cost.',
  'guard.passed': 'A guard examined this much, and refused nothing.',
  'guard.refused': 'A guard examined this much, and refused.',
  'retry.taken': 'Work went back through a retry node.',
  'run.paused': "A provider's or a forge's rate limit began.",
  'run.resumed': 'That limit ended.',
  'run.escalated': 'The run needs a person. It says why, and where it will resume. Its open steps are cancelled.',
  'run.answered': 'A person answered, and perhaps consented with `--allow`.',
  'run.amended': "A person's retry adopted these settings.",
  'run.retried': 'A person retried the run.',
  'run.readied': 'This commit is ready.',
  'base.merged': 'Newer commits were merged in. The new base and change are judged anew.',
  'run.delivered': 'The commit is pushed, and this is its pull request.',
  'pull_request.observed': 'Someone approved, requested changes, merged, closed or reopened.',
  'notice.posted': 'A question or a fault was posted to a forge or to Slack.',
  'run.failed': "The run ended through a fault of Andon's.",
  'run.cancelled': 'A person ended the run.',
};

function fieldsOf(data: any): string[] {
  const own = Object.keys(data.properties ?? {}).map((name) => (data.required?.includes(name) ? name : `${name}?`));
  return [...new Set([...own, ...(data.anyOf ?? data.oneOf ?? []).flatMap(fieldsOf)])];
}

export function eventsPage() {
  const ofRuns = Object.entries<any>(eventSchemas().$defs as object).map(([type, { properties }]) => [
    code(type),
    described(type, MEANINGS[type]),
    fieldsOf(properties.data).map(code).join(', '),
  ]);
  const others = Object.entries(RECORD_TYPES).map(([type, [stream, meaning]]) => [code(type), code(stream), meaning]);
  return page('Events', 'libs/run/src/events.ts, libs/protocol/src/records.ts and tests/docs/events-page.ts', [
    '`andon events --json` prints the log, and [Monitoring](../operations/monitoring.md#reading-events) explains its filters and the copy on NATS.',
    'Each event has `stream`, `runId`, `seq`, `type`, `version`, `at`, `actor`, `data`, `previousHash` and `hash`. The hash is the SHA-256 of the event without `hash`, as canonical JSON (RFC 8785). Those bytes are the column `events.body`. `previousHash` is null for the first event of a stream.',
    'Money is in millionths of a dollar. A 64-digit value names an artifact, which `GET /api/artifacts/{hash}` returns.',
    '## Events of a run',
    'A field with a `?` may be absent. [`schemas/events.schema.json`](../../schemas/events.schema.json) has the type of each.',
    table(['Type', 'Meaning', 'Fields of `data`'], ofRuns),
    '## Events outside a run',
    'Their `runId` is null.',
    table(['Type', 'Stream', 'Meaning'], others),
  ]);
}

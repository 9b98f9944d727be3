import { blockQuote, escapeMarkdown as plain } from '@andon/forge';
import { describeCheck, describeTests } from '@andon/protocol/test-wording';
import type { Point, Repair, Report, StepResult } from '@andon/run';
import type { RepairPlanAnswer } from '@andon/workflow';

export interface Verdict extends Pick<Report, 'summary' | 'findings'> {
  node: string;
  isSkipped: boolean;
}

export interface RunRecord {
  runId: string;
  commit: string;
  baseCommit: string;
  ticket: string;
  ref: string | null;
  closes?: number;
  gate: Verdict;
  reviews: Verdict[];
  files: string[];
  verification: Pick<StepResult, 'checks' | 'proof' | 'tests' | 'untested' | 'untried'>;
  notes: string[];
  releaseNote: string;
  attempts: number;
  costMicroUsd: number;
  isCostEstimated: boolean;
  repair?: Pick<Repair, 'of' | 'ordinal'>;
  attestationUrl?: string;
}

/** Below GitHub's 65,536, with room for what a person adds. */
const MOST_CHARACTERS = 55_000;
const SEVERITIES = ['high', 'medium', 'low'];

/** Halves the room of every part until the whole fits. What Andon itself writes is never cut. */
function fitted(render: (room: number) => string): string {
  for (let room = 4096; ; room /= 2) {
    const text = render(room);
    if (text.length <= MOST_CHARACTERS || room === 1) return text;
  }
}

function list<Item>(items: readonly Item[], most: number, line: (item: Item) => string): string {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most).map(line), ...rest].map((text) => `- ${text}`).join('\n');
}

const paragraphs = (...parts: (string | false | undefined | null)[]): string => parts.filter(Boolean).join('\n\n');
const section = (title: string, content: string): string => content && `### ${title}\n\n${content}`;

function verdict({ summary, findings }: Verdict, room: number): string {
  const worstFirst = findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const concerns = list(
    worstFirst,
    Math.ceil(room / 64),
    ({ severity, file, line, note }) =>
      `**${plain(severity, 10)}** ${plain(line > 0 ? `${file}:${line}` : file, 200)}: ${plain(note, room / 2)}`,
  );
  return paragraphs(blockQuote(summary, room), concerns || 'No concerns.');
}

function tests(verification: RunRecord['verification'], most: number): string {
  const { headline, lists = [] } = { ...describeTests(verification) };
  const named = lists.map(({ label, items }) => `**${label}**\n\n${list(items, most, (item) => plain(item, 200))}`);
  return paragraphs(headline, ...named);
}

export const renderRecord = (record: RunRecord): string =>
  fitted((room) => {
    const { runId, repair, attestationUrl, verification } = record;
    const { proof } = verification;
    const most = Math.ceil(room / 32);
    const review = (found: Verdict): string =>
      found.isSkipped
        ? `**${plain(found.node)}** did not apply to this change.`
        : paragraphs(`**${plain(found.node)}** approved.`, verdict(found, room));
    const cost = `${record.isCostEstimated ? 'about ' : ''}$${(Math.ceil(record.costMicroUsd / 1e4) / 100).toFixed(2)}`;
    const ref = record.closes === undefined && record.ref && plain(record.ref);
    const files = list(record.files, most, (file) => plain(file, 200));
    const checks = list(
      verification.checks ?? [],
      most,
      (check) => `${plain(check.command, 200)}: ${describeCheck(check)}`,
    );
    const proved = proof === 'proved' ? 'proved' : `**not proved** (${(proof ?? 'not tried').replaceAll('_', ' ')})`;
    const notes = list(record.notes, most, (note) => plain(note, room / 4));
    return paragraphs(
      `Andon wrote this change, and its gate **accepted** commit ${record.commit}. No human has read it yet.`,
      record.closes !== undefined && `Closes #${record.closes}`,
      section('Ticket', paragraphs(ref, blockQuote(record.ticket, room))),
      section('Verdict', verdict(record.gate, room)),
      section('Release note', plain(record.releaseNote, room)),
      section(`Files (${record.files.length})`, files),
      section('Checks', paragraphs(checks, `Red before green: ${proved}.`)),
      section('Tests', tests(verification, Math.ceil(most / 4))),
      section('Reviews', paragraphs(...record.reviews.map(review))),
      section('Notes', notes),
      section(
        'Record',
        [
          `- Run: \`${runId}\`${repair ? `, repair ${repair.ordinal} of \`${repair.of}\`` : ''}`,
          `- Reviewed commit: ${record.commit}, on ${record.baseCommit}`,
          `- Attempts: ${record.attempts}`,
          `- Cost of this run: ${cost}`,
          `- ${attestationUrl ? `[Signed attestation](${attestationUrl})` : 'Signed attestation'}: \`andon audit attest ${runId}\``,
        ].join('\n'),
      ),
    );
  });

export interface Replies {
  runId: string;
  commit: string;
  points: Point[];
  replies: RepairPlanAnswer['replies'];
}

export const renderReplies = ({ runId, commit, points, replies }: Replies): string =>
  fitted((room) => {
    const entries = points.map(({ key, source, url, text }, index) => {
      const reply = replies.find(({ point }) => point === index + 1);
      // A check's URL comes from whoever reported it, and its log may hold what the pull request's readers may not see.
      const isPersons = !key.startsWith('ci:');
      const name = isPersons && url ? `[${plain(source, 120)}](<${encodeURI(url)}>)` : plain(source, 120);
      const answer = reply
        ? `**${reply.declined ? 'Declined' : 'Answered'}.** ${plain(reply.reply, room)}`
        : '**No reply**: the workflow has no planner.';
      return paragraphs(`**${index + 1}.** ${name}`, isPersons && blockQuote(text, room / 16), answer);
    });
    return paragraphs(
      `Andon pushed ${commit} (\`${runId}\`). It passed verification, review and the gate. No human has read it yet.`,
      ...entries,
    );
  });

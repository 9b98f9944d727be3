import fc from 'fast-check';
import { Readable } from 'node:stream';
import { hashOf, verifyExport, type VerifyOptions } from '.';
import { changeNumber, DrivenRun, sha } from '../../run/test/driven-run';
import { chained, eventsOfRun, exportOf, KEY, keyFrom } from '../test/signed-export';

const [A, B, C] = ['run-aaaaaaaaaa', 'run-bbbbbbbbbb', 'run-cccccccccc'];
const signIn = { stream: 'sessions', type: 'user.signed_in', data: { role: 'admin' } };
const stopped = eventsOfRun(B, new DrivenRun().passTo('plan').halt('cannot_plan'));
// Two runs at once, a sign-in, and a last run on its own.
const UNCHAINED = [
  ...eventsOfRun(A).flatMap((given, index) => [given, ...stopped.slice(index, index + 1)]),
  signIn,
  ...eventsOfRun(C),
];
const EVENTS = chained(UNCHAINED);
const LINES = exportOf(EVENTS);

const textsOf = (lines: unknown[]) =>
  Readable.from(lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))));
const verify = (lines: unknown[], options: Partial<VerifyOptions> = {}) =>
  verifyExport(textsOf(lines), { key: KEY.public, ...options });
const kept = (lines: unknown[]) => ({ earlier: [{ name: 'kept.jsonl', lines: textsOf(lines) }] });
const indexOf = (stream: string, seq: number) => LINES.findIndex((line) => line.stream === stream && line.seq === seq);
const fault = (code: string, stream?: string, seq?: number) => ({
  ok: false,
  code,
  ...(stream && { event: { stream, seq } }),
});

/** The log after its owner changed who asked for a step, and recomputed the chain. */
const REWRITTEN = chained(
  EVENTS.map((event) => (event.stream === A && event.seq === 3 ? { ...event, actor: 'user:eve' } : event)),
);

describe('an export that holds nothing', () => {
  it.each([[[]], [['', ' ']], [exportOf([])]])('does not verify: %j', async (lines) => {
    expect(await verify(lines)).toMatchObject(fault('empty'));
  });
});

describe('a sound export', () => {
  it('verifies, and says how much it examined', async () => {
    const counts = { events: EVENTS.length, runs: 3, readyCommits: 2, checkpoints: Math.ceil(EVENTS.length / 10) };
    expect(await verify(LINES)).toMatchObject({ ok: true, ...counts });
  });

  it('verifies with a byte-order mark, CRLF, blank lines, other spacing and another order of keys', async () => {
    const respelt = LINES.map((line) => JSON.stringify(Object.fromEntries(Object.entries(line).reverse()), null, 1));
    const saved = respelt.flatMap((text, index) => [`${index ? '' : '\uFEFF'}${text.replaceAll('\n', '')}\r`, '\r']);
    expect(await verify(saved)).toEqual(await verify(LINES));
  });
});

describe('an altered export', () => {
  const at = indexOf(A, 3);

  it.each([{ actor: 'user:eve' }, { data: {} }, { runId: null }, { note: 'added' }, { actor: '\ud83d' }])(
    'names an event that was edited with %j, and its line',
    async (edit) => {
      expect(await verify(LINES.with(at, { ...LINES[at]!, ...edit }))).toMatchObject({
        ...fault('edited', A, 3),
        line: at + 1,
      });
    },
  );

  it('names the first event of a recomputed chain', async () => {
    const events = [...REWRITTEN];
    expect(await verify(LINES.map((line) => (line.hash ? events.shift() : line)))).toMatchObject(
      fault('recomputed', A, 3),
    );
  });

  it("names a stream's last event when it was edited and hashed again", async () => {
    const edited = { ...LINES[indexOf('sessions', 1)]!, actor: 'user:eve' };
    const lines = LINES.with(indexOf('sessions', 1), { ...edited, hash: hashOf(edited)! });
    expect(await verify(lines)).toMatchObject(fault('recomputed', 'sessions', 1));
  });

  it.each([
    [A, 1],
    [A, 3],
    [B, stopped.length],
    [C, EVENTS.at(-1)!.seq],
  ])('names a dropped event: %s %i', async (stream, seq) => {
    expect(await verify(LINES.toSpliced(indexOf(stream, seq), 1))).toMatchObject(fault('dropped', stream, seq));
  });

  it.each([
    [A, 4],
    [B, 3],
  ])('names the event that changed places with %s %i', async (stream, seq) => {
    const other = indexOf(stream, seq);
    expect(await verify(LINES.with(at, LINES[other]!).with(other, LINES[at]!))).toMatchObject(fault('reordered', A, 3));
  });

  it.each([A, B, C, 'sessions'])('names %s when all of it is removed', async (stream) => {
    expect(await verify(LINES.filter((line) => line.stream !== stream))).toMatchObject(fault('run_removed', stream, 1));
  });

  it('names an event that was repeated or made up', async () => {
    const [forged] = chained([{ ...signIn, stream: 'forged' }]);
    expect(await verify(LINES.toSpliced(at, 0, LINES[at]!))).toMatchObject(fault('inserted', A, 3));
    expect(await verify(LINES.toSpliced(at, 0, forged!))).toMatchObject(fault('inserted', 'forged', 1));
    expect(await verify(LINES.toSpliced(-1, 0, forged!))).toMatchObject(fault('unsigned', 'forged', 1));
    expect(await verify([...LINES, forged])).toMatchObject(fault('unsigned', 'forged', 1));
  });

  it('finds it cut short after any line, and within one', async () => {
    for (let length = 1; length < LINES.length; length += 1) {
      expect(await verify(LINES.slice(0, length))).toMatchObject(fault('cut_short'));
    }
    expect(await verify(LINES.slice(0, at))).toMatchObject(fault('cut_short', A, 3));
    const torn = await verify([...LINES.slice(0, at), JSON.stringify(LINES[at]).slice(0, 50)]);
    expect(torn).toMatchObject({ ...fault('unreadable', A, 3), message: expect.stringContaining('cut short') });
  });

  it.each([0, 11, LINES.findLastIndex((line) => line.checkpoint)])(
    'finds a checkpoint at line %i dropped together with its events',
    async (start) => {
      const count = Math.min(11, LINES.length - 1 - start);
      expect(await verify(LINES.toSpliced(start, count))).toMatchObject(fault('dropped'));
    },
  );

  it('refuses events without checkpoints, and repeats what the server said', async () => {
    const verdict = await verify([...EVENTS, { refusal: 'A checkpoint is gone.' }]);
    expect(verdict).toMatchObject({
      ...fault('unsigned', A, 1),
      message: expect.stringContaining('A checkpoint is gone.'),
    });
    expect(await verify([...LINES.slice(0, -1), { refusal: 'No.' }])).toMatchObject(fault('unsigned'));
  });

  it('refuses another key, an altered checkpoint, and a checkpoint passed off as the end', async () => {
    expect(await verify(exportOf(REWRITTEN, { key: keyFrom(2) }))).toMatchObject(fault('bad_signature'));
    const { payload } = exportOf(REWRITTEN)[0]!.checkpoint!;
    const altered = { checkpoint: { ...LINES[0]!.checkpoint!, payload } };
    expect(await verify([altered, ...LINES.slice(1)])).toMatchObject(fault('bad_signature'));
    expect(await verify([...LINES.slice(0, 11), { end: LINES[0]!.checkpoint }])).toMatchObject(fault('bad_signature'));
  });

  it("refuses the end of another log's export", async () => {
    expect(await verify(LINES.with(-1, exportOf(REWRITTEN).at(-1)!))).toMatchObject(fault('reordered'));
  });

  it('refuses any lines that are dropped, repeated or moved', async () => {
    const index = fc.nat(LINES.length - 1);
    const property = fc.asyncProperty(index, index, fc.nat(3), fc.nat(3), async (from, to, taken, copied) => {
      const lines = LINES.toSpliced(from, taken).toSpliced(to, 0, ...LINES.slice(from, from + copied));
      const same = lines.length === LINES.length && lines.every((line, place) => line === LINES[place]);
      expect((await verify(lines)).ok).toBe(same);
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
  });
});

describe('a log that the signer was made to sign', () => {
  it('is refused where a chain does not hold', async () => {
    const gapped = EVENTS.filter((event) => event !== LINES[indexOf(A, 3)]);
    expect(await verify(exportOf(gapped))).toMatchObject(fault('broken_chain', A, 4));
  });

  it('is exposed by an earlier export, at the first bad event', async () => {
    const earlier = exportOf(EVENTS.slice(0, 25), { span: 7 });
    expect(await verify(LINES, kept(earlier))).toMatchObject({ ok: true, earlierEvents: 25 });
    expect(await verify(exportOf(REWRITTEN), kept(earlier))).toMatchObject(fault('contradicts_earlier', A, 3));
    const without = exportOf(EVENTS.filter(({ stream }) => stream !== B));
    expect(await verify(without, kept(earlier))).toMatchObject(fault('contradicts_earlier', B, 1));
  });

  it('is exposed by one earlier checkpoint, even of later events', async () => {
    const last = LINES.findLast((line) => line.checkpoint);
    expect(await verify(LINES, kept([last, last]))).toMatchObject({ ok: true, earlierEvents: EVENTS.length });
    expect(await verify(exportOf(REWRITTEN), kept([last]))).toMatchObject(fault('contradicts_earlier'));
    expect(await verify(exportOf(EVENTS.slice(0, -1)), kept([last]))).toMatchObject(fault('contradicts_earlier'));
  });

  it.each([[[]], [EVENTS], [['junk']], [exportOf(EVENTS, { key: keyFrom(2) })], [[LINES[11], LINES[0]]]])(
    'is not confirmed by an earlier file that proves nothing (%#)',
    async (lines) => {
      expect(await verify(LINES, kept(lines))).toMatchObject(fault('bad_earlier'));
    },
  );

  it('verifies after a restart of signing only when the auditor accepts that epoch', async () => {
    const lines = exportOf(REWRITTEN, {
      restart: { actor: 'user:ada', reason: 'Restored', contradiction: 'it differs' },
    });
    expect(await verify(lines)).toMatchObject({
      code: 'signed_anew',
      message: expect.stringMatching(/user:ada.*Restored/),
    });
    expect(await verify(lines, { epoch: 2 })).toMatchObject({ ok: true, epoch: 2 });
    expect(await verify(LINES, { epoch: 2 })).toMatchObject(fault('signed_anew'));
  });
});

describe('a ready run', () => {
  const ready = eventsOfRun(A);
  const { steps, reviewedCommit: commit } = new DrivenRun().passTo().run;
  const verifyRun = (unchained: typeof ready) => verify(exportOf(chained(unchained)));
  const withResult = (node: string, edit: object) => {
    const { step } = steps.find((each) => each.node === node)!;
    return ready.map((given) =>
      given.type === 'step.finished' && given.data.step === step
        ? { ...given, data: { ...given.data, ...edit } }
        : given,
    );
  };

  it.each([
    ['verify', { checks: [] }, 'verification'],
    ['verify', { commit: sha('f') }, 'verification'],
    ['security', { outcome: 'failed' }, 'the review "security"'],
    ['gate', { outcome: 'needs_human' }, "the gate's acceptance"],
  ])('is refused when %s ended with %j', async (node, edit, missing) => {
    const message = expect.stringContaining(missing);
    expect(await verifyRun(withResult(node, edit))).toMatchObject({ ...fault('not_ready', A, ready.length), message });
  });

  it('is refused when a review was skipped though it applies', async () => {
    const skip = ready.findIndex(({ type }) => type === 'step.skipped');
    const change = { ...changeNumber(Number(commit)), files: ['web/a.css'] };
    const always = ready.with(skip, { ...ready[skip]!, data: { ...ready[skip]!.data, node: 'security' } });
    for (const unchained of [withResult('code', { change }), always]) {
      expect(await verifyRun(unchained)).toMatchObject(fault('not_ready', A, skip + 1));
    }
  });

  it('is refused when another commit is called ready, or delivered', async () => {
    const other = { commit: sha('f'), pullRequest: { number: 1, url: 'https://forge.example/1' } };
    const delivered = { stream: A, type: 'run.delivered', data: other };
    expect(await verifyRun(ready.with(-1, { ...ready.at(-1)!, data: other }))).toMatchObject(fault('not_ready'));
    expect(await verifyRun([...ready, delivered])).toMatchObject(fault('not_ready'));
    expect(await verifyRun([...ready, { ...delivered, data: { ...other, commit } }])).toMatchObject({ ok: true });
  });

  it('is refused when it cannot be replayed', async () => {
    expect(await verifyRun(ready.slice(1))).toMatchObject(fault('unreadable', A, 1));
    expect(await verifyRun([...ready, { stream: A, type: 'run.teleported', data: {} }])).toMatchObject(
      fault('unreadable'),
    );
  });
});

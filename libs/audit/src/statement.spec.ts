import { createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import {
  checkAttestation,
  END,
  readPublicKey,
  readSigningKey,
  seal,
  START,
  STATEMENT,
  statementOf,
  type Statement,
} from '.';
import { changeNumber, DrivenRun, hash, PASSING_CHECK, sha } from '../../run/test/driven-run';
import { NO_TESTS } from '../../run/test/test-summary';
import { AT, chained, eventsOfRun, KEY, keyFrom } from '../test/signed-export';

const RUN = 'run-aaaaaaaaaa';
const driven = new DrivenRun().passTo('security');
driven.finish({ outcome: 'failed', model: 'judge' });
driven.passTo('security').finish({ model: 'judge' });
const EVENTS = chained(eventsOfRun(RUN, driven.passTo()));
const COMMIT = driven.run.reviewedCommit!;
const { content: statement } = statementOf(EVENTS) as { content: Statement };
const envelope = seal(STATEMENT, statement, KEY);

describe('a statement', () => {
  it('is not made from nothing, from a run that is not ready, or from a broken chain', () => {
    const edited = EVENTS.with(2, { ...EVENTS[2]!, actor: 'user:eve' });
    const unjudged = chained([...EVENTS.slice(0, 5), EVENTS.at(-1)!]);
    for (const events of [[], EVENTS.slice(0, -1), EVENTS.slice(1), edited, unjudged]) {
      expect(statementOf(events)).toHaveProperty('problem');
    }
  });

  it('ties the commit to its ticket and base, and to the checks and verdicts on that commit alone', () => {
    expect(statement.subject).toEqual([{ name: '/shop', digest: { gitCommit: COMMIT } }]);
    expect(statement.predicate).toMatchObject({
      ticket: { sha256: hash('d') },
      baseCommit: sha('b'),
      workflow: { name: 'test' },
      models: [{ node: 'security', model: 'judge' }],
      checks: [PASSING_CHECK],
      verdicts: [
        { node: 'security', role: 'SECURITY', outcome: 'passed' },
        { node: 'ux', outcome: 'skipped' },
        { node: 'gate', role: 'FOREMAN', outcome: 'passed' },
      ],
      event: { hash: EVENTS.at(-1)!.hash },
    });
  });

  it('attests the tests by name, and has no word of them where only exit codes are known', () => {
    const facts = {
      tests: { ...NO_TESTS, passed: 2, knownFailing: ['old and red'] },
      untested: [{ file: 'src/vat.js', startLine: 1, endLine: 1 }],
    };
    const named = new DrivenRun().passTo('verify');
    named.finish(facts);
    const { content } = statementOf(chained(eventsOfRun(RUN, named.passTo()))) as { content: Statement };
    const opened = checkAttestation(seal(STATEMENT, content, KEY), KEY.public, content.predicate.commit);
    expect(opened).toMatchObject({ content: { predicate: facts } });
    expect(JSON.stringify(statement)).not.toMatch(/"(tests|untested|untried)"/);
  });

  it('names the base that was merged in midway', () => {
    const unchained = eventsOfRun(RUN);
    const { run } = new DrivenRun().passTo();
    const data = { source: { ...run.source, baseCommit: sha('e') }, change: changeNumber(Number(run.reviewedCommit)) };
    const events = chained(unchained.toSpliced(1, 0, { stream: RUN, type: 'base.merged', data }));
    expect(statementOf(events)).toMatchObject({ content: { predicate: { baseCommit: sha('e') } } });
  });

  it('is signed as DSSE prescribes', () => {
    const payload = Buffer.from(envelope.payload, 'base64').toString();
    const message = `DSSEv1 28 application/vnd.in-toto+json ${payload.length} ${payload}`;
    const signature = Buffer.from(envelope.signatures[0]!.sig, 'base64');
    expect(verify(null, Buffer.from(message), createPublicKey(KEY.public.pem), signature)).toBe(true);
  });
});

describe('checking an attestation', () => {
  const forged = { ...statement, subject: [{ name: '/shop', digest: { gitCommit: sha('f') } }] };
  const end = seal(END, { ...START, epoch: 1, at: AT }, KEY);

  it.each([
    ['nothing', undefined, COMMIT, 'no DSSE envelope'],
    ['no signature', { ...envelope, signatures: [] }, COMMIT, 'signature'],
    ['another commit', envelope, sha('f'), 'another commit'],
    ['an altered statement', { ...envelope, payload: btoa(JSON.stringify(forged)) }, sha('f'), 'signature'],
    ['another key', seal(STATEMENT, statement, keyFrom(2)), COMMIT, 'signed with the key'],
    ['another kind of document', { ...end, payloadType: envelope.payloadType }, COMMIT, 'signature'],
  ])('refuses %s', (_name, given, commit, problem) => {
    expect(checkAttestation(given, KEY.public, commit)).toEqual({ problem: expect.stringContaining(problem) });
  });

  it('accepts the commit that was signed', () => {
    expect(checkAttestation(envelope, KEY.public, COMMIT)).toEqual({ content: statement });
  });
});

describe('a key', () => {
  const { pem, id } = KEY.public;
  const secret = String(KEY.object.export({ type: 'pkcs8', format: 'pem' }));

  it.each([`\uFEFF${pem.replaceAll('\n', '\r\n')}`, pem.replaceAll('\n', ' '), pem.replace(/^/gm, '    ')])(
    'is read however it was saved: %j',
    (text) => expect(readPublicKey(text)?.id).toBe(id),
  );

  it('is the same as a PEM and as 32 bytes', () => {
    expect(readSigningKey(secret)?.public.id).toBe(id);
  });

  it('is refused when empty, of the other half, or of another algorithm', () => {
    const other = generateKeyPairSync('x25519').publicKey.export({ type: 'spki', format: 'pem' });
    expect(['', secret, String(other)].map(readPublicKey)).toEqual([undefined, undefined, undefined]);
    expect(['', pem, 'a short password'].map(readSigningKey)).toEqual([undefined, undefined, undefined]);
  });
});

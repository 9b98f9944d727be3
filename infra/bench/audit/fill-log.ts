import { createHash } from 'node:crypto';

const RUNS_AT_ONCE = 50;
/** One run in this many never ends, so that the verifier has states that it must keep. */
const UNFINISHED_EVERY = 4;
const VARIED = /(?<="previousHash":")[0-9a-f]{64}|run-[0-9a-z]{10}|(?<=")[0-9a-f]{40}(?:[0-9a-f]{24})?(?=")/g;

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

/** A real run's events under another id, with commits and artifacts of its own. */
function copyOf(original, number) {
  const stream = `run-z${String(number).padStart(9, '0')}`;
  const rows = [];
  const own = new Map();
  const ownHash = (hash) => own.get(hash) ?? own.set(hash, sha256(stream + hash).slice(0, hash.length)).get(hash);
  for (const event of number % UNFINISHED_EVERY ? original : original.slice(0, -5)) {
    const body = event.body.replace(VARIED, (found) => {
      if (found === original[event.seq - 2]?.hash) return rows.at(-1).hash;
      return found.startsWith('run-') ? stream : ownHash(found);
    });
    rows.push({ ...event, stream, body, hash: sha256(body) });
  }
  return rows;
}

/** Appends interleaved copies of a run until the log has `size` events. */
export async function fillLog(client, runId, size) {
  const { rows: original } = await client.query('SELECT * FROM events WHERE stream = $1 ORDER BY seq', [runId]);
  let count = Number((await client.query('SELECT count(*) FROM events')).rows[0].count);
  for (let first = 0; count < size; first += RUNS_AT_ONCE) {
    const rows = Array.from({ length: RUNS_AT_ONCE }, (_, index) => copyOf(original, first + index))
      .flat()
      .sort((one, other) => one.seq - other.seq)
      .slice(0, size - count);
    await client.query(
      `INSERT INTO events (stream, seq, type, at, actor, body, hash)
       SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::timestamptz[], $5::text[], $6::text[], $7::text[])`,
      ['stream', 'seq', 'type', 'at', 'actor', 'body', 'hash'].map((column) => rows.map((row) => row[column])),
    );
    count += rows.length;
  }
  await client.query('ANALYZE events');
}

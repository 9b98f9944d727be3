import { createHash } from 'node:crypto';
import pg from 'pg';

const BATCH = 100;
const MINUTES_APART = 12;
const PLACES = [
  'The CSV export',
  'The order list',
  'The invoice PDF',
  'Checkout',
  'The refund form',
  'Search',
  'The cart',
];
const FAULTS = [
  'drops the last orders',
  'counts tax twice',
  'ignores the time zone',
  'times out for large shops',
  'rounds cents wrongly',
];
const BODY = 'Support has had several reports of this since Monday. It does not happen with a new account.\n'.repeat(
  20,
);

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

/** One run in eleven waits for a person, and the others took four attempts. */
const kindOf = (index) => (index % 11 === 3 ? ['asking', 'escalated', 'asking', 'unreachable'][index % 4] : 'retried');

/** A real run's events under another id, ticket and time, chained anew. */
function copyOf({ row, bodies }, index) {
  const id = `run-${sha256(String(index)).slice(0, 10)}`;
  const text = `${PLACES[index % PLACES.length]} ${FAULTS[index % FAULTS.length]}\n\nReport ${index}. ${BODY}`;
  const at = new Date(row.created_at - (index + 1) * MINUTES_APART * 60_000);
  const ref = `SHOP-${20_000 - index}`;
  let previousHash = null;
  const events = bodies.map((original) => {
    const event = JSON.parse(original.replaceAll(row.id, id));
    if (event.seq === 1) Object.assign(event.data, { ticket: sha256(text), ref });
    const shifted = new Date(at.getTime() + Date.parse(event.at) - row.created_at);
    const body = JSON.stringify({ ...event, at: shifted, previousHash });
    previousHash = sha256(body);
    return { stream: id, seq: event.seq, type: event.type, at: shifted, actor: event.actor, body, hash: previousHash };
  });
  return { text, events, row: { ...row, id, ref, ticket: sha256(text), created_at: at, updated_at: events.at(-1).at } };
}

async function insert(database, copies) {
  const texts = [copies.map(({ text }) => Buffer.from(text))];
  const hashed =
    "(SELECT encode(sha256(content), 'hex') AS hash, content FROM unnest($1::bytea[]) AS content) AS texts";
  await database.query(`INSERT INTO artifact_chunks SELECT hash, content FROM ${hashed}`, texts);
  await database.query(`INSERT INTO artifacts SELECT hash, length(content), ARRAY[hash] FROM ${hashed}`, texts);
  const columns = 'stream, seq, type, at, actor, body, hash';
  await database.query(
    `INSERT INTO events (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::events, $1)`,
    [JSON.stringify(copies.flatMap(({ events }) => events))],
  );
  await database.query('INSERT INTO runs SELECT * FROM json_populate_recordset(NULL::runs, $1)', [
    JSON.stringify(copies.map(({ row }) => row)),
  ]);
}

/** Adds the runs numbered from `from` up to `to`, each older than the last. Gives the number of events stored. */
export async function addHistory(installation, from, to) {
  const database = new pg.Client(installation.databaseUrl);
  await database.connect();
  try {
    const templates = {};
    for (const kind of ['retried', 'asking', 'escalated', 'unreachable']) {
      const of = async (query) => (await database.query(query, [installation[kind]])).rows;
      const [row] = await of('SELECT * FROM runs WHERE id = $1');
      templates[kind] = {
        row,
        bodies: (await of('SELECT body FROM events WHERE stream = $1 ORDER BY seq')).map(({ body }) => body),
      };
    }
    for (let first = from; first < to; first += BATCH) {
      const copies = Array.from({ length: Math.min(BATCH, to - first) }, (_, offset) =>
        copyOf(templates[kindOf(first + offset)], first + offset),
      );
      await insert(database, copies);
    }
    await database.query('ANALYZE');
    return Number((await database.query('SELECT count(*) FROM events')).rows[0].count);
  } finally {
    await database.end();
  }
}

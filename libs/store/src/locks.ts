const LOCKS = { schema: 1, log: 2, relay: 3 };
const LOCK_SPACE = 0x616e64;

export type Lock = keyof typeof LOCKS;

/** The SQL call that takes a lock until the transaction ends. */
export const lockCall = (lock: Lock): string => `pg_advisory_xact_lock(${LOCK_SPACE}, ${LOCKS[lock]})`;

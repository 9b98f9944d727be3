/** The events outside any run, each with its stream and its meaning. */
export const RECORD_TYPES = {
  'link.created': ['sessions', 'A sign-in link was made for this `role`.'],
  'session.started': ['sessions', "Someone signed in. It gives the session's id, role and method."],
  'session.refused': ['sessions', 'A sign-in was refused, for this `reason`.'],
  'session.role_changed': ['sessions', 'The identity provider gave a session another role.'],
  'session.ended': ['sessions', 'A session ended. `of` says whose it was.'],
  'token.created': ['tokens', 'An API token was made. It gives the name, role and expiry.'],
  'token.revoked': ['tokens', 'The token with this `name` was revoked.'],
  'credential.stored': ['credentials', 'The credential with this `name` was stored.'],
  'credential.removed': ['credentials', 'The credential with this `name` was removed.'],
  'artifact.uploaded': ['uploads', "A base's bundle, or other content, was uploaded as this `artifact`."],
  'artifact.purged': ['purges', "An admin deleted an artifact's content, for this `reason`."],
  'sql_reader.issued': ['audit', 'An admin got a new password for the SQL login.'],
  'signing.restarted': ['audit', 'An admin restarted signing, for this `reason`.'],
  'library.saved': ['library', 'A definition was saved.'],
  'library.reset': ['library', 'A saved definition was dropped.'],
  'library.imported': ['library', 'A library was added or replaced.'],
  'library.removed': ['library', 'An imported library was removed.'],
  'library.upgraded': ['library', 'A release was first used, after someone had made a version of a built-in file.'],
  'score.requested': ['scores', 'A scorer began to grade a run.'],
  'score.recorded': ['scores', 'A scorer gave its grade.'],
  'score.failed': ['scores', 'A scorer gave no grade.'],
  'message.refused': ['bus', 'A message on the bus could not be read. It gives the subject, size and hash.'],
} as const;

export type RecordType = keyof typeof RECORD_TYPES;

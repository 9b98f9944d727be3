export { fingerprintOf } from './fingerprint';
export { knownSecrets, SHORTEST_SECRET } from './known-secrets';
export { ANY_REDACTION, REDACTION, withoutFirstWord, withoutLastWord } from './removal';
export { API_TOKEN_PREFIX, Secrets } from './secrets';
export { spellingsOf } from './spellings';

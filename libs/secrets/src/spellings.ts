import { SHORTEST_SECRET } from './known-secrets';

/** A line of a private key. Its armour and the other lines of a JSON credential turn up in ordinary text. */
const KEY_LINE = /^[\w+/=]{32,}$/;

/** A secret as ordinary programs print it: in a URL, in JSON, in base64, and a line at a time. */
export function spellingsOf(secret: string): string[] {
  const others = [
    encodeURIComponent(Buffer.from(secret).toString()),
    percentDecoded(secret),
    JSON.stringify(secret).slice(1, -1),
    ...[0, 1, 2].map((bytesBefore) => inBase64(secret, bytesBefore)),
    ...secret.split(/\s*\n\s*|\\n/).filter((line) => KEY_LINE.test(line)),
  ];
  return [...new Set([secret, ...others.filter((other) => other.length >= SHORTEST_SECRET)])];
}

function percentDecoded(secret: string): string {
  try {
    return decodeURIComponent(secret);
  } catch {
    return secret;
  }
}

/** Only the characters that do not depend on the secret's neighbours, such as the user's name in a Basic header. */
function inBase64(secret: string, bytesBefore: number): string {
  const bytes = Buffer.from(' '.repeat(bytesBefore) + secret);
  return bytes.toString('base64').slice(Math.ceil((bytesBefore * 4) / 3), Math.floor((bytes.length * 4) / 3));
}

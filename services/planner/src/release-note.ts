/** A release note is read by the product's users, as plain sentences. The brief asks for that, and this makes sure. */
export function plainSentences(note: string): string {
  return note
    .replace(/ ?(<?[-=]{1,2}>|<[-=]{1,2}(?= )|[←-⇿⟵-⟿➔-➿]) ?/gu, ' to ')
    .replace(/ ?[:;]+(?:\s+|$)(\p{L}?)/gu, (_mark, letter: string) => `. ${letter.toUpperCase()}`)
    .replace(/[:;]/g, ' ')
    .trim();
}

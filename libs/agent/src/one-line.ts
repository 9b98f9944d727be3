/** A short line that is safe to print, whatever a model or a server put in the text. */
export function oneLine(text: string, maxCharacters: number): string {
  const characters = [
    ...text
      .slice(0, maxCharacters * 4)
      .replace(/[\p{Cc}\p{Cf}\p{Cs}\s]+/gu, ' ')
      .trim(),
  ];
  return characters.length > maxCharacters
    ? `${characters.slice(0, maxCharacters - 1).join('')}…`
    : characters.join('');
}

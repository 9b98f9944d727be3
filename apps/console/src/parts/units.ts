export const spoken = (word: string): string => word.replaceAll('_', ' ');

export const sentence = (word: string): string => spoken(word).replace(/^./, (first) => first.toUpperCase());

export const number = (value: number): string => value.toLocaleString('en');

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function dollars(usd: number, estimated = false): string {
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `${estimated ? '~' : ''}${usd.toLocaleString('en', { style: 'currency', currency: 'USD' })}`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms > 0 && ms < 50) return '<0.1 s';
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / 1440)} days`;
}

/** The last part of a repository's path or URL. */
export const repositoryName = (location: string): string =>
  location
    .split(/[/:]/)
    .findLast(Boolean)
    ?.replace(/\.git$/, '') ?? location;

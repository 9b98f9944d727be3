export function duration(ms: number): string {
  const seconds = Math.max(ms, 0) / 1000;
  if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes}m ${whole % 60}s`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d`;
}

export const ago = (time: string): string => `${duration(Date.now() - Date.parse(time)).replace(/\.\d| .*/, '')} ago`;

/** A tilde marks an estimate. A spend is never shown as nothing. */
export function dollars(usd: number, estimated = false): string {
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `${estimated ? '~' : ''}$${usd.toFixed(2)}`;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

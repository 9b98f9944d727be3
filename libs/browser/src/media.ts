/** Model providers refuse a larger picture in a conversation that has many. */
export const MAX_SIDE_PIXELS = 2000;
/** 5 MB in base64. */
const MAX_SCREENSHOT_BYTES = 3_700_000;
export const MAX_RECORDING_BYTES = 20_000_000;

export const EXTENSIONS = { 'image/png': 'png', 'image/webp': 'webp', 'video/webm': 'webm' } as const;
export type MediaType = keyof typeof EXTENSIONS;

/** By content and never by name, so that nothing which a browser would run is stored or served as a picture. */
export function mediaTypeOf(content: Buffer): MediaType | undefined {
  const has = (offset: number, mark: string): boolean =>
    content.toString('latin1', offset, offset + mark.length) === mark;
  if (has(0, '\x89PNG\r\n\x1a\n') && has(12, 'IHDR') && content.length > 24) return 'image/png';
  if (has(0, 'RIFF') && has(8, 'WEBP')) return 'image/webp';
  return has(0, '\x1a\x45\xdf\xa3') ? 'video/webm' : undefined;
}

export const longestSideOf = (png: Buffer): number => Math.max(png.readUInt32BE(16), png.readUInt32BE(20));

/** Why a model cannot be shown this. */
export function screenshotProblem(content: Buffer): string | undefined {
  if (mediaTypeOf(content) !== 'image/png') return 'is not a PNG image';
  if (longestSideOf(content) > MAX_SIDE_PIXELS) return `is over ${MAX_SIDE_PIXELS} pixels wide or high`;
  return content.length > MAX_SCREENSHOT_BYTES ? `is over ${MAX_SCREENSHOT_BYTES / 1e6} MB` : undefined;
}

import type { ToolResult } from './tool';

/** Providers scale a picture down to about this many tokens, however many bytes it has. */
export const MOST_TOKENS_OF_IMAGE = 5000;

export const imageTokensOf = ({ images = [] }: ToolResult): number => images.length * MOST_TOKENS_OF_IMAGE;

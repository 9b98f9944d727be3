import { ToolFailure, type ToolImage } from '@andon/agent';
import type { Picture } from './product';

const MAX_KEPT = 24;
/** Each is sent again with every later request. */
const MAX_SHOWN = 40;
const MAX_LABEL_CHARACTERS = 160;

/** The pictures of one review. */
export class ScreenshotStore {
  private readonly kept = new Map<string, Picture>();
  private shown = 0;

  get pictures(): Picture[] {
    return [...this.kept.values()];
  }

  /** A later picture replaces one with its label. The one recording is kept even when the store is full. */
  add(kind: Picture['kind'], text: string, content: Buffer): void {
    const label = text.replace(/[\p{C}\s]+/gu, ' ').slice(0, MAX_LABEL_CHARACTERS);
    const key = kind === 'recording' ? '' : label;
    if (!key || this.kept.has(key) || this.kept.size < MAX_KEPT) this.kept.set(key, { kind, label, content });
  }

  show(png: Buffer): ToolImage[] {
    if (++this.shown > MAX_SHOWN) throw new ToolFailure(`You have seen ${MAX_SHOWN} screenshots, which is the limit.`);
    return [{ mediaType: 'image/png', base64: png.toString('base64') }];
  }
}

import type { BrowserContext } from 'playwright-core';
import { animate, type Frame } from './animated-webp';
import type { ImageConverter } from './image-converter';

const SIZE = { width: 960, height: 600 };
const FRAMES_PER_SECOND = 4;
const MAX_FRAMES = 150;
const LONGEST_FRAME_MS = 1500;

/** Records the screen while the agent acts. The time that it spends thinking is cut out. */
export class Recorder {
  private frames: { jpeg: Buffer; atMs: number }[] = [];
  private latest: Buffer | undefined;
  private isRecording = false;

  constructor(context: BrowserContext) {
    const onFrame = ({ data }: { data: Buffer }): void => {
      this.latest = data;
      if (this.isRecording) this.keepLatest();
    };
    context.on('page', (page) => {
      // A tab can be closed before its first frame.
      page.screencast.start({ onFrame, size: SIZE, fps: FRAMES_PER_SECOND }).catch(() => undefined);
    });
  }

  async during<T>(action: () => Promise<T>): Promise<T> {
    this.isRecording = true;
    try {
      return await action();
    } finally {
      this.isRecording = false;
    }
  }

  async encode(converter: ImageConverter): Promise<Buffer | undefined> {
    this.keepLatest();
    const frames: Frame[] = [];
    for (const [index, { jpeg, atMs }] of this.frames.entries()) {
      const durationMs = Math.min(LONGEST_FRAME_MS, (this.frames[index + 1]?.atMs ?? Infinity) - atMs);
      frames.push({ webp: await converter.convert(jpeg, { ...SIZE, type: 'image/webp' }), durationMs });
    }
    return frames.length > 0 ? animate(frames, SIZE) : undefined;
  }

  private keepLatest(): void {
    if (!this.latest || this.frames.at(-1)?.jpeg.equals(this.latest)) return;
    // A long review becomes coarser, and keeps its start and its end.
    if (this.frames.length >= MAX_FRAMES) this.frames = this.frames.filter((_, index) => index % 2 === 0);
    this.frames.push({ jpeg: this.latest, atMs: performance.now() });
  }
}

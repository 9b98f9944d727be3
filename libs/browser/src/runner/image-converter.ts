import type { Browser, Page } from 'playwright-core';

export interface ImageFormat {
  width: number;
  height: number;
  type: 'image/png' | 'image/webp';
}

const DRAW = `async ({ base64, width, height, type }) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const scale = Math.min(width / image.width, height / image.height);
  const context = Object.assign(canvas.getContext('2d', { alpha: false }), { imageSmoothingQuality: 'high' });
  context.drawImage(image, (width - image.width * scale) / 2, 0, image.width * scale, image.height * scale);
  return canvas.toDataURL(type, 0.7).split(',')[1];
}`;

/** Scales and converts pictures with Chromium's own codecs, in a page that the agent and the app never see. */
export class ImageConverter {
  private page: Promise<Page> | undefined;

  constructor(private readonly browser: Browser) {}

  async convert(picture: Buffer, format: ImageFormat): Promise<Buffer> {
    const page = await (this.page ??= this.browser.newPage());
    const job = JSON.stringify({ ...format, base64: picture.toString('base64') });
    return Buffer.from(await page.evaluate<string>(`(${DRAW})(${job})`), 'base64');
  }
}

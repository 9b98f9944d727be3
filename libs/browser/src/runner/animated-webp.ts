export interface Frame {
  /** A lossy WebP image of the animation's size. */
  webp: Buffer;
  durationMs: number;
}

const IS_ANIMATION = 0x02;

function numbers(bytesEach: number, ...values: number[]): Buffer {
  const buffer = Buffer.alloc(bytesEach * values.length);
  values.forEach((value, index) => buffer.writeUIntLE(value, index * bytesEach, bytesEach));
  return buffer;
}

function chunk(name: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(name), numbers(4, body.length), body, Buffer.alloc(body.length % 2)]);
}

function imageChunkOf(webp: Buffer): Buffer {
  for (let at = 12; at < webp.length;) {
    const size = webp.readUInt32LE(at + 4);
    const end = at + 8 + size + (size % 2);
    if (webp.toString('latin1', at, at + 4) === 'VP8 ') return webp.subarray(at, end);
    at = end;
  }
  throw new Error('A frame is not a lossy WebP image.');
}

/** Puts still images in WebP's container for animations. Unlike a video, that needs no encoder and plays in a comment. */
export function animate(frames: readonly Frame[], { width, height }: { width: number; height: number }): Buffer {
  const size = numbers(3, width - 1, height - 1);
  return chunk(
    'RIFF',
    Buffer.from('WEBP'),
    chunk('VP8X', numbers(4, IS_ANIMATION), size),
    chunk('ANIM', numbers(4, 0xffffffff), numbers(2, 0)),
    ...frames.map(({ webp, durationMs }) =>
      chunk('ANMF', numbers(3, 0, 0), size, numbers(3, Math.round(durationMs)), numbers(1, 0), imageChunkOf(webp)),
    ),
  );
}

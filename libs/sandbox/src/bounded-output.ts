/** Keeps the start and the end of a stream, which is where a command says what it does and why it failed. */
export class BoundedOutput {
  private readonly head: Buffer[] = [];
  private tail: Buffer[] = [];
  private tailBytes = 0;
  private totalBytes = 0;
  private readonly maxHeadBytes: number;
  private readonly maxTailBytes: number;

  constructor(private readonly maxBytes: number) {
    this.maxHeadBytes = Math.ceil(maxBytes / 2);
    this.maxTailBytes = maxBytes - this.maxHeadBytes;
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.maxHeadBytes - this.totalBytes);
    this.totalBytes += chunk.length;
    if (room > 0) this.head.push(chunk.subarray(0, room));
    if (chunk.length <= room) return;
    this.tail.push(chunk.subarray(room));
    this.tailBytes += chunk.length - room;
    if (this.tailBytes > 2 * this.maxTailBytes) this.trimTail();
  }

  get omittedBytes(): number {
    return Math.max(0, this.totalBytes - this.maxBytes);
  }

  text(): string {
    this.trimTail();
    const gap = this.omittedBytes > 0 ? `\n[${this.omittedBytes} bytes left out]\n` : '';
    return Buffer.concat([...this.head, Buffer.from(gap), ...this.tail]).toString();
  }

  private trimTail(): void {
    const kept = Buffer.concat(this.tail).subarray(Math.max(0, this.tailBytes - this.maxTailBytes));
    this.tail = [kept];
    this.tailBytes = kept.length;
  }
}

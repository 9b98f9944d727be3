const PART_LENGTH = 1300;
/** A line that is kept from the middle brings the next few with it, which hold such things as the expected value. */
const FOLLOWING_LINES = 4;

/** Output of any length in little memory: its start, its end, and the first lines between them that are `notable`. */
export class Excerpt {
  private start = '';
  private middle = '';
  private end: string[] = [];
  private endLength = 0;
  private isCut = false;
  private following = 0;

  constructor(private readonly notable?: RegExp) {}

  add(whole: string): void {
    // A slice would keep the whole line in memory.
    const line = whole.length > PART_LENGTH ? `${Buffer.from(whole.slice(0, PART_LENGTH - 2)).toString()}…` : whole;
    if (this.start.length < PART_LENGTH / 2) return void (this.start += `${line}\n`);
    this.end.push(line);
    this.endLength += line.length + 1;
    while (this.endLength > PART_LENGTH && this.end.length > 1) this.drop(this.end.shift() ?? '');
  }

  private drop(line: string): void {
    this.endLength -= line.length + 1;
    const hasRoom = this.middle.length < PART_LENGTH;
    if (hasRoom && this.notable?.test(line)) this.following = FOLLOWING_LINES + 1;
    const isKept = hasRoom && this.following-- > 0;
    if (isKept) this.middle += `${line}\n`;
    else if (!this.isCut) this.middle += '[…]\n';
    this.isCut = !isKept;
  }

  get text(): string {
    return `${this.start}${this.middle}${this.end.join('\n')}`.replace(/^\n+/, '').trimEnd();
  }
}

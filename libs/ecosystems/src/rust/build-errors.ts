import { posix } from 'node:path';
import { Excerpt } from '../reports/excerpt';
import type { JournalEntry } from '../reports/journal';

/** Collects the errors that cargo prints before any test starts, without the warnings between them. */
export class BuildErrors {
  private readonly errors = new Excerpt(/^error/);
  /** By the file that each points at, since the messages of crates that are compiled side by side are mixed. */
  private readonly byFile = new Map<string, Excerpt>();
  private current: Excerpt | undefined;
  private heading: string | undefined;
  private isError = false;

  add(line: string): void {
    if (/^(error|warning)\b|^ +(Compiling|Finished) /.test(line)) {
      this.isError = line.startsWith('error');
      [this.current, this.heading] = [undefined, line];
    }
    if (!this.isError) return;
    this.errors.add(line);
    const path = this.current ? undefined : /^ *--> (.+?):\d+:\d+$/.exec(line)?.[1];
    if (path) {
      this.current = this.byFile.get(path) ?? new Excerpt(/^error/);
      this.byFile.set(path, this.current);
      this.current.add(this.heading ?? '');
    }
    this.current?.add(line);
  }

  get text(): string {
    return this.errors.text;
  }

  /** `cargoRoot` is from the root of the repository. */
  broken(cargoRoot: string): JournalEntry[] {
    if (this.byFile.size === 0) return [{ event: 'broken', message: this.text || 'No test was started.' }];
    return [...this.byFile].map(([path, { text: message }]) => {
      const file = posix.isAbsolute(path) ? undefined : posix.join(cargoRoot, path);
      return { event: 'broken', name: file ?? path, file, message };
    });
  }
}

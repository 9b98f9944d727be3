import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';

/** Intake's bookmarks: what it has dealt with, and how far it has read. What came of it is in the log. */
@Injectable()
export class Marks {
  constructor(private readonly database: Database) {}

  async get(key: string): Promise<string | undefined> {
    const [mark] = await this.database.rows<{ value: string }>('SELECT value FROM intake_marks WHERE key = $1', [key]);
    return mark?.value;
  }

  async set(key: string, value = ''): Promise<void> {
    await this.database.rows('INSERT INTO intake_marks VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = $2', [
      key,
      value,
    ]);
  }

  /** The values of the keys that start with this. */
  async under(prefix: string): Promise<string[]> {
    const marks = await this.database.rows<{ value: string }>(
      'SELECT value FROM intake_marks WHERE starts_with(key, $1)',
      [prefix],
    );
    return marks.map(({ value }) => value);
  }

  async forget(prefix: string): Promise<void> {
    await this.database.rows('DELETE FROM intake_marks WHERE starts_with(key, $1)', [prefix]);
  }

  /** Gives the value that stands, which is this one only if there was none. */
  async setOnce(key: string, value: string): Promise<string> {
    await this.database.rows('INSERT INTO intake_marks VALUES ($1, $2) ON CONFLICT DO NOTHING', [key, value]);
    return String(await this.get(key));
  }
}

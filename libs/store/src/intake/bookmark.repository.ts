import { Repository, startsWith } from '../repository';
import { BookmarkEntity } from './bookmark.entity';

/** What intake has dealt with, and how far it has read. What came of it is in the log. */
export class BookmarkRepository extends Repository {
  private readonly rows = this.manager.getRepository(BookmarkEntity);

  async get(key: string): Promise<string | undefined> {
    return (await this.rows.findOneBy({ key }))?.value;
  }

  async set(key: string, value = ''): Promise<void> {
    await this.rows.upsert({ key, value }, ['key']);
  }

  /** Gives the value that stands, which is this one only if there was none. */
  async setOnce(key: string, value: string): Promise<string> {
    await this.rows.createQueryBuilder().insert().values({ key, value }).orIgnore().execute();
    return String(await this.get(key));
  }

  async valuesUnder(prefix: string): Promise<string[]> {
    return (await this.rows.findBy({ key: startsWith(prefix) })).map(({ value }) => value);
  }

  async deleteUnder(prefix: string): Promise<void> {
    await this.rows.delete({ key: startsWith(prefix) });
  }
}

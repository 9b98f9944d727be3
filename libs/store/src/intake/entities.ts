import { BookmarkEntity } from './bookmark.entity';

export const INTAKE_ENTITIES = [BookmarkEntity];

import { BookmarkEntity } from './bookmark.entity';
import { TaskEntity } from './task.entity';

export const INTAKE_ENTITIES = [BookmarkEntity, TaskEntity];

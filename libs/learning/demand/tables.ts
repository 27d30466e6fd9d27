import type { Selectable, Transaction } from 'kysely';
import type { Owned } from '#libs/infra/platform';

export type Tables = Owned<'searches' | 'lessons' | 'lesson_heads'>;

export type Tx = Transaction<Tables>;
export type SearchRow = Selectable<Tables['searches']>;
export type LessonRow = Selectable<Tables['lessons']>;

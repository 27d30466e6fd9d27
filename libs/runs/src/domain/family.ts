import type { Family } from '#libs/contracts';

export { familyOf } from '#libs/kernel';

export const CATEGORIES: Record<Family, string> = {
  code: 'engineering',
  file_ops: 'filesystem',
  query: 'knowledge',
  chat: 'general',
  unknown: 'general',
};

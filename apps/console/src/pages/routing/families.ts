import type { Family } from '#libs/contracts';

export const FAMILY_NAMES: Record<Family, string> = {
  code: 'Code',
  file_ops: 'Files',
  query: 'Questions',
  chat: 'Chat',
  unknown: 'Other',
};

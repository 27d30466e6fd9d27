import type { Style } from '../terminal/style.js';

export const secretLines = (title: string, secret: string, style: Style): string[] => [
  title,
  '',
  `  ${style.bold(secret)}`,
  '',
  'Store it now: it is not shown again.',
];

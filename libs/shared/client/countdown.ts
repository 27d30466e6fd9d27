import type { Holders } from '#libs/shared/contracts';

const SHORTEST_MS = 1500;
const MS_PER_HOLDER = 4;

/** How long to wait before asking for a version's holders again. Each response has them all, so more wait longer. */
export const countdownPauseMs = ({ holders }: Holders): number =>
  SHORTEST_MS + MS_PER_HOLDER * holders.length;

import type { Arm } from '#libs/formats/statistics';
import type { PersonTotal } from './totals.js';

/** Having the skill is what is on trial. */
export const armOf = ({ heldOut }: PersonTotal): Arm => (heldOut ? 'stable' : 'candidate');

export const sumOf = (totals: PersonTotal[], counter: 'runs' | 'loaded'): number =>
  totals.reduce((sum, total) => sum + total[counter], 0);

import { RUNS_KEPT_FOR_DAYS } from '#libs/shared/contracts';
import type { Flush } from '../hook/sender.js';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { counted } from './runs.js';
import { count } from './words.js';

export function flushView(flush: Flush, style: Style): string[] {
  const { recorded, revised, duplicate, expired, waiting, running, dropped, refusals, upkeep } = flush;
  return [
    `Delivered ${count(recorded, 'run')}.`,
    ...indent(
      counted([
        [revised, 'with a revised outcome'],
        [duplicate, 'already recorded'],
        [expired, `older than ${RUNS_KEPT_FOR_DAYS} days`],
        [waiting, 'still waiting'],
        [running, 'still running'],
        [dropped, 'dropped lately'],
      ]),
    ),
    ...style.section('Refused by the server', refusals),
    ...(upkeep?.folders.flatMap(({ dir, problem }) => (problem ? [] : `Synced ${dir}.`)) ?? []),
    ...(upkeep?.removed.map(({ path, movedTo }) =>
      movedTo ? `Moved ${path} to ${movedTo}.` : `Removed ${path}.`,
    ) ?? []),
    ...(upkeep?.status.notice ? [upkeep.status.notice] : []),
  ];
}

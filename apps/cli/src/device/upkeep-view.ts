import type { Style } from '../terminal/style.js';
import { syncView } from '../sync/view.js';
import { count } from '../views/words.js';
import type { Upkeep } from './upkeep.js';

const NAMED_REMOVALS = 20;

export function upkeepView({ folders, removed }: Upkeep, style: Style): string[] {
  const named = removed.filter(({ movedTo }) => movedTo ?? removed.length <= NAMED_REMOVALS);
  return [
    ...folders.flatMap(({ report }) => (report ? syncView(report, style) : [])),
    ...named.map(
      ({ name, path, movedTo }) =>
        `${style.yellow('removed')}  ${style.cyan(name)}  ${path}${movedTo ? ` (moved to ${movedTo})` : ''}`,
    ),
    ...(named.length < removed.length ? [`${count(removed.length, 'folder')} removed.`] : []),
  ];
}

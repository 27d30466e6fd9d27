import { INDEXING_NOTICE, NEAREST_NOTICE, NOTHING_FITS_NOTICE, withNeed } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';

const DEFAULT_LIMIT = 10;

export const skillSearch: Action<'skill search'> = async (
  session,
  { words, limit = DEFAULT_LIMIT, nearest },
) => {
  const found = await (await session.skills()).search({ q: words.join(' '), limit, nearest });
  const none =
    found.nothingFits && !nearest
      ? `${NOTHING_FITS_NOTICE} Add --nearest to see what comes closest.`
      : 'No skill matches.';
  session.terminal.table(found, none, [
    { title: 'key', cell: ({ key }) => key },
    { title: 'score', cell: ({ score }) => score.toFixed(2), align: 'right', paint: (_, style) => style.dim },
    { title: 'selected', cell: ({ selected }) => (selected === false ? 'no' : '') },
    {
      title: 'description',
      cell: ({ description, needsPlugin }) => withNeed(description, needsPlugin),
      cut: 'end',
    },
  ]);
  if (found.nothingFits && found.items.length > 0) session.terminal.note(NEAREST_NOTICE);
  if (found.indexing) session.terminal.note(INDEXING_NOTICE);
};

import { INDEXING_NOTICE, withNeed } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';

const DEFAULT_LIMIT = 10;

export const skillSearch: Action<'skill search'> = async (session, { words, limit = DEFAULT_LIMIT }) => {
  const found = await (await session.skills()).search({ q: words.join(' '), limit });
  session.terminal.table(found, 'No skill matches.', [
    { title: 'key', cell: ({ key }) => key },
    { title: 'score', cell: ({ score }) => score.toFixed(2), align: 'right', paint: (_, style) => style.dim },
    { title: 'selected', cell: ({ selected }) => (selected === false ? 'no' : '') },
    {
      title: 'description',
      cell: ({ description, needsPlugin }) => withNeed(description, needsPlugin),
      cut: 'end',
    },
  ]);
  if (found.indexing) session.terminal.note(INDEXING_NOTICE);
};

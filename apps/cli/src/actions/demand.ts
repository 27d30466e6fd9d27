import { describeDemand } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';

export const demand: Action<'demand'> = async (session) => {
  const report = await (await session.org()).demand.get();
  session.terminal.table(report, 'No unmet demand.', [
    { title: 'people', cell: ({ people }) => String(people), align: 'right' },
    { title: 'searches', cell: ({ searches }) => String(searches), align: 'right' },
    { title: 'last', cell: ({ lastAskedOn }) => lastAskedOn },
    { title: 'asked for', cell: ({ phrases }) => phrases.join(', '), cut: 'end' },
  ]);
  session.terminal.note(describeDemand(report));
};

import { describeEmbeddingModel, type OperatorStatus } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import type { Style } from '../terminal/style.js';
import { stateOf } from './projection.js';

function statusView(
  { queues, stalledQueues, projections, embeddingModel }: OperatorStatus,
  style: Style,
): string[] {
  const { items, lagging, parked, rebuilding } = projections;
  const faults = items.flatMap(({ org, name, parked }): [string, string][] =>
    parked ? [[`${org.slug} ${name}`, `${parked.error} (next attempt at ${parked.retryAt})`]] : [],
  );
  return [
    ...style.table(queues, [
      { title: 'queue', cell: ({ name }) => name },
      { title: 'waiting', cell: ({ waiting }) => waiting ?? 'unknown', align: 'right' },
      { title: 'active', cell: ({ active }) => active ?? 'unknown', align: 'right' },
    ]),
    ...stalledQueues.map(({ name, seconds }) =>
      style.yellow(`${name} is stalled: a job has waited ${seconds} s.`),
    ),
    '',
    `Read models: ${lagging} lagging, ${parked} parked, ${rebuilding} rebuilding.`,
    ...style.tableOr('All are current.', items, [
      { title: 'org', cell: ({ org }) => org.slug },
      { title: 'name', cell: ({ name }) => name },
      { title: 'lag', cell: ({ lag }) => lag, align: 'right' },
      { title: 'state', cell: stateOf },
    ]),
    ...style.reasonsSection('Parked', faults),
    '',
    `Embedding model: ${describeEmbeddingModel(embeddingModel)}`,
    ...(embeddingModel.fix ? [embeddingModel.fix] : []),
  ];
}

export const status: Action<'status'> = async (session) => {
  session.terminal.result(await (await session.operator()).operator.status(), statusView);
};

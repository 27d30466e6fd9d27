import { List } from '@mantine/core';
import type { Displacement, TriggerResults } from '#libs/shared/contracts';
import { LongTable } from '../ui/data-table.js';
import { Fold } from '../ui/fold.js';
import { counted, formatPercent, listed } from '../ui/format.js';
import { Muted, Visible } from '../ui/text.js';
import { Notice, StatusTag } from '../ui/tones.js';
import { passedOf } from './figures.js';

export function Triggers({ triggers }: { triggers: TriggerResults }) {
  const isEstimate = triggers.method === 'estimate';
  const summary = (
    <>
      <StatusTag status={triggers.passed === triggers.total ? 'passed' : 'failed'} /> Trigger queries{' '}
      <Muted>
        ({passedOf(triggers)},{' '}
        {isEstimate ? 'estimated by search, with no model' : "by the agent's real loads"})
      </Muted>
    </>
  );
  return (
    <Fold summary={summary}>
      <LongTable
        label="Trigger queries"
        rows={triggers.items
          .map((item, index) => ({ ...item, index }))
          .toSorted((a, b) => Number(a.passed) - Number(b.passed))}
        keyOf={({ index }) => index}
        columns={{
          Query: ({ query }) => <Visible text={query} />,
          'Should load it': ({ should_trigger }) => (should_trigger ? 'Yes' : 'No'),
          [isEstimate ? 'Would load it' : 'Loaded it']: ({ trigger_rate: rate }) =>
            isEstimate ? (rate ? 'Yes' : 'No') : formatPercent(rate),
          'Taken by': ({ takenBy }) => <Visible text={listed(takenBy)} />,
          Result: ({ passed, error }) => (
            <StatusTag
              status={error?.code ?? (passed ? 'passed' : 'failed')}
              tone={passed ? 'good' : 'bad'}
            />
          ),
        }}
      />
    </Fold>
  );
}

export function Displaced({ displaces }: { displaces: Displacement[] }) {
  return displaces.map(({ key, queries }, index) => (
    <Notice
      key={index}
      tone="warn"
      title={`It would take ${counted(queries.length, 'query', 'queries')} from ${key}`}
    >
      <Sentences items={queries} />
    </Notice>
  ));
}

export function Sentences({ items }: { items: string[] }) {
  return (
    <List size="sm">
      {items.map((text, index) => (
        <List.Item key={index}>
          <Visible text={text} />
        </List.Item>
      ))}
    </List>
  );
}

import { Group, Progress, Text } from '@mantine/core';
import type { Confidence, ModelRecord, Route } from '#libs/contracts';
import { DataTable } from '../../ui/data-table.js';
import { formatNumber, formatPercent } from '../../ui/format.js';
import { Visible } from '../../ui/text.js';
import { Tag, type Tone } from '../../ui/tones.js';

const CONFIDENCE: Record<Confidence, { tone: Tone; words: string }> = {
  HIGH: { tone: 'good', words: 'high' },
  MEDIUM: { tone: 'warn', words: 'medium' },
  LOW: { tone: 'bad', words: 'low' },
  INSUFFICIENT: { tone: 'neutral', words: 'too few runs' },
};

function Rate({ record: { successRate, confidence } }: { record: ModelRecord }) {
  return (
    <Group gap="xs" wrap="nowrap" justify="flex-end">
      <Progress
        aria-hidden
        w={{ base: 90, md: 180 }}
        size="sm"
        value={100 * successRate}
        color={confidence === 'INSUFFICIENT' ? 'gray.5' : 'accent.5'}
      />
      <Text span inherit w="2.5rem">
        {formatPercent(successRate)}
      </Text>
    </Group>
  );
}

export function Verdict({ route: { model, reason } }: { route: Route }) {
  return (
    <>
      <Text span inherit fw={500} c="var(--mantine-color-text)">
        <Visible text={model ? `Use ${model}.` : 'No model is recommended.'} />
      </Text>{' '}
      <Visible text={reason} />
    </>
  );
}

export function ModelTable({ route: { candidates, model: chosen } }: { route: Route }) {
  if (candidates.length === 0) return null;
  return (
    <DataTable
      label="Models"
      rows={candidates}
      keyOf={({ model }) => model}
      columns={[
        {
          header: 'Model',
          cell: ({ model }) => (
            <Text component="div" inherit w={{ md: '20rem' }} style={{ overflowWrap: 'anywhere' }}>
              <Visible text={model} /> {model === chosen && <Tag tone="info">recommended</Tag>}
            </Text>
          ),
        },
        { header: 'Success rate', kind: 'number', cell: (record) => <Rate record={record} /> },
        {
          header: 'Succeeded',
          kind: 'number',
          cell: ({ successes, samples }) => (
            <Text component="div" inherit miw="7rem">
              {formatNumber(successes)} of {formatNumber(samples)}
            </Text>
          ),
        },
        {
          header: 'Confidence',
          kind: 'number',
          cell: ({ confidence }) => (
            <Text component="div" inherit miw="6rem">
              <Tag tone={CONFIDENCE[confidence].tone}>{CONFIDENCE[confidence].words}</Tag>
            </Text>
          ),
        },
      ]}
    />
  );
}

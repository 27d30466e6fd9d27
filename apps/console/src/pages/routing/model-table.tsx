import { Group, Progress, Text } from '@mantine/core';
import type { Confidence, ModelRecord, Ranking, Route } from '#libs/shared/contracts';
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
        w="clamp(60px, 14cqw, 160px)"
        size="sm"
        value={100 * successRate}
        color={confidence === 'INSUFFICIENT' ? 'gray.5' : 'accent.5'}
      />
      <Text span inherit w="3.25rem">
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

/** A model's runs, or without a record those that named no model. */
interface Row {
  runs: number;
  record?: ModelRecord;
}

/** Its widths are shares of the frame's, so that the tables of a page line up and still fit. */
export function ModelTable({ ranking: { candidates, withoutModel, model: chosen } }: { ranking: Ranking }) {
  const rows: Row[] = [
    ...candidates.map((record) => ({ runs: record.samples + record.unknown, record })),
    ...(withoutModel > 0 ? [{ runs: withoutModel }] : []),
  ];
  return (
    <DataTable
      label="Models"
      rows={rows}
      keyOf={({ record }) => record?.model ?? ''}
      columns={{
        Model: ({ record }) => (
          <Text
            component="div"
            inherit
            w={{ sm: '22cqw' }}
            c={record ? undefined : 'dimmed'}
            style={{ overflowWrap: 'anywhere' }}
          >
            {record ? <Visible text={record.model} /> : 'No model named'}{' '}
            {record?.model === chosen && <Tag tone="info">recommended</Tag>}
          </Text>
        ),
        Runs: { numeric: ({ runs }) => runs },
        Unrated: { numeric: ({ record }) => record && record.unknown },
        'Success rate': { numeric: ({ record }) => !!record?.samples && <Rate record={record} /> },
        Succeeded: {
          numeric: ({ record }) =>
            !!record?.samples && (
              <Text component="div" inherit miw="10cqw">
                {formatNumber(record.successes)} of {formatNumber(record.samples)}
              </Text>
            ),
        },
        Confidence: {
          numeric: ({ record }) =>
            record && (
              <Text component="div" inherit miw="9cqw">
                <Tag tone={CONFIDENCE[record.confidence].tone}>{CONFIDENCE[record.confidence].words}</Tag>
              </Text>
            ),
        },
      }}
    />
  );
}

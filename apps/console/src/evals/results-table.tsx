import { Button, Group } from '@mantine/core';
import type { EvalResult } from '#libs/shared/contracts';
import { DataTable } from '../ui/data-table.js';
import { Digest, Hint, Time, Visible } from '../ui/text.js';
import { StatusTag, Tag } from '../ui/tones.js';
import { Gain } from './comparison.js';
import { agentOf, passedOf } from './figures.js';

interface Props {
  results: EvalResult[];
  shown: EvalResult;
  onShow: (id: number) => void;
}

export function ResultsTable({ results, shown, onShow }: Props) {
  return (
    <DataTable
      label="Eval results"
      rows={results}
      keyOf={({ id }) => id}
      columns={{
        Recorded: ({ recordedAt, recordedByName }) => (
          <>
            <Time at={recordedAt} />
            <Hint size="xs" text={`by ${recordedByName}`} />
          </>
        ),
        Version: ({ version, digest }) => (version ? `v${version}` : <Digest digest={digest} />),
        Result: ({ status, displaced, complete }) => (
          <Group gap={4}>
            <StatusTag status={status} />
            {displaced > 0 && <Tag tone="warn">displaces {displaced}</Tag>}
            {complete === false && <Tag tone="warn">incomplete</Tag>}
          </Group>
        ),
        Agent: (result) => <Visible text={agentOf(result)} />,
        Cases: { numeric: ({ cases }) => passedOf(cases) },
        Queries: { numeric: ({ queries }) => passedOf(queries) },
        Gain: ({ findings }) => findings?.run_summary && <Gain summary={findings.run_summary} />,
      }}
      actions={({ id }) => (
        <Button aria-label={`Show result ${id}`} disabled={id === shown.id} onClick={() => onShow(id)}>
          Show
        </Button>
      )}
    />
  );
}

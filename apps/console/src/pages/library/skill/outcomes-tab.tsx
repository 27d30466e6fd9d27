import { Group, Stack } from '@mantine/core';
import {
  BASES,
  BASIS_TEXT,
  UNKNOWN_VERSION,
  unknownVersionRows,
  type OutcomeRow,
} from '#libs/shared/contracts';
import { labelOf } from '../../../messages/fields.js';
import { DataTable, type Columns } from '../../../ui/data-table.js';
import { formatPercent } from '../../../ui/format.js';
import { Card, Section } from '../../../ui/page.js';
import { Empty, Loaded } from '../../../ui/states.js';
import { Tag } from '../../../ui/tones.js';
import { OutcomeChart } from './outcome-chart.js';
import { useOutcomes, type Subject } from './use-skill.js';

const nameOf = ({ version }: OutcomeRow) => (version ? `v${version}` : 'Unknown');

const COLUMNS: Columns<OutcomeRow> = {
  Version: (row) => (
    <Group gap="xs">
      {nameOf(row)} {row.served && <Tag tone="good">served</Tag>}
    </Group>
  ),
  Rate: { numeric: ({ successRate }) => successRate !== null && formatPercent(successRate) },
  '95% interval': {
    numeric: ({ interval }) =>
      interval && `${formatPercent(interval.low)} to ${formatPercent(interval.high)}`,
  },
  Loads: { numeric: ({ loads }) => loads },
  Runs: { numeric: ({ runs }) => runs },
  Success: { numeric: ({ outcomes }) => outcomes.success },
  Partial: { numeric: ({ outcomes }) => outcomes.partial },
  Failure: { numeric: ({ outcomes }) => outcomes.failure },
  Aborted: { numeric: ({ outcomes }) => outcomes.aborted },
  Unknown: { numeric: ({ outcomes }) => outcomes.unknown },
};

const BASIS_COLUMNS: Columns<OutcomeRow> = {
  Version: nameOf,
  ...Object.fromEntries(
    BASES.map((basis) => [labelOf(basis), { numeric: ({ byBasis }: OutcomeRow) => byBasis[basis] }]),
  ),
};

const keyOf = ({ version }: OutcomeRow) => version ?? UNKNOWN_VERSION;

function ByBasis({ rows }: { rows: OutcomeRow[] }) {
  if (rows.length === 0) return null;
  return (
    <Section
      title="Rated runs by basis"
      description={`An outcome rests on the weightiest evidence that its run has. In that order: ${BASES.map((basis) => BASIS_TEXT[basis]).join('; ')}.`}
    >
      <DataTable label="Rated runs by basis" rows={rows} keyOf={keyOf} columns={BASIS_COLUMNS} />
    </Section>
  );
}

export function OutcomesTab({ subject }: { subject: Subject }) {
  return (
    <Loaded query={useOutcomes(subject)}>
      {(page) => {
        const { items, regression, note } = page;
        const rows: OutcomeRow[] = [...items.toReversed(), ...unknownVersionRows(page)];
        if (!rows.some(({ runs }) => runs > 0))
          return (
            <Empty title="No runs yet">
              When an agent reports a run that used this skill, its outcome counts for that version.
            </Empty>
          );
        const rated = items.toReversed().filter(({ rated }) => rated > 0);
        return (
          <Stack gap="xl">
            <Section title="Success rate by version" description={note}>
              {rated.length > 0 && (
                <Card>
                  <OutcomeChart versions={rated} flagged={regression?.version} />
                </Card>
              )}
              <DataTable label="Outcomes" rows={rows} keyOf={keyOf} columns={COLUMNS} />
            </Section>
            <ByBasis rows={rows.filter((row) => row.rated > 0)} />
          </Stack>
        );
      }}
    </Loaded>
  );
}

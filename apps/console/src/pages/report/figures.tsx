import { SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { BASES, MIN_REPORT_GROUP, ratedOn, type ReportFigures } from '#libs/shared/contracts';
import type { Columns } from '../../ui/data-table.js';
import { counted, formatNumber, formatPercent } from '../../ui/format.js';
import { Card } from '../../ui/page.js';
import { Hint, Muted } from '../../ui/text.js';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const WITHHELD = <Muted>withheld</Muted>;
const TOO_FEW = `From fewer than ${MIN_REPORT_GROUP} people`;
const NONE = <Muted>–</Muted>;

function successOf({ outcomes }: ReportFigures): ReactNode {
  if (!outcomes) return WITHHELD;
  return outcomes.successRate === null ? NONE : formatPercent(outcomes.successRate);
}

function tokensOf({ tokensInUse }: ReportFigures): ReactNode {
  if (!tokensInUse) return WITHHELD;
  return tokensInUse.runs === 0 ? NONE : compact.format(tokensInUse.total);
}

/** Such as `reply 120 (81%)`: how many runs each kind of evidence rated, and how many of them succeeded. */
function basesOf({ outcomes }: ReportFigures): string {
  if (!outcomes) return '';
  return BASES.flatMap((basis) => {
    const rated = ratedOn(outcomes, basis);
    if (rated === 0) return [];
    const rate = formatPercent((outcomes.byBasis[basis]?.success ?? 0) / rated);
    return `${basis}\u00a0${formatNumber(rated)}\u00a0(${rate})`;
  }).join(', ');
}

export const figureColumns = <
  Row extends ReportFigures & { listingTokens: number | null },
>(): Columns<Row> => ({
  Users: { numeric: ({ users }) => users },
  Runs: { numeric: ({ runs }) => runs ?? WITHHELD },
  'Listing tokens': { numeric: ({ listingTokens }) => listingTokens ?? NONE },
  'Tokens in use': { numeric: tokensOf },
  Success: { numeric: successOf },
  'Rated by': (row) => basesOf(row) && <Hint>{basesOf(row)}</Hint>,
});

function Tile({ label, note, children }: { label: string; note: string; children: ReactNode }) {
  return (
    <Card>
      <Text size="sm" c="dimmed" fw={500}>
        {label}
      </Text>
      <Text component="div" fz="1.75rem" fw={600} lh={1.25}>
        {children}
      </Text>
      <Hint>{note}</Hint>
    </Card>
  );
}

export function Totals({ total }: { total: ReportFigures }) {
  const { users, runs, outcomes, tokensInUse } = total;
  return (
    <SimpleGrid cols={{ base: 2, md: 4 }}>
      <Tile label="Users" note="People, else agents or keys">
        {formatNumber(users)}
      </Tile>
      <Tile
        label="Runs with a skill"
        note={outcomes ? `${formatNumber(outcomes.rated)} have a known outcome` : ''}
      >
        {formatNumber(runs ?? 0)}
      </Tile>
      <Tile label="Success" note={outcomes ? basesOf(total) : TOO_FEW}>
        {successOf(total)}
      </Tile>
      <Tile
        label="Tokens in use"
        note={tokensInUse ? `Reported by ${counted(tokensInUse.runs, 'run')}` : TOO_FEW}
      >
        {tokensOf(total)}
      </Tile>
    </SimpleGrid>
  );
}

import { SimpleGrid } from '@mantine/core';
import { CalendarX, FilePen, ShieldAlert, TrendingDown, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Overview } from '#libs/shared/contracts';
import { automationPath, draftPath, reviewPath, skillPath } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { formatNumber } from '../../ui/format.js';
import { Card, Section } from '../../ui/page.js';
import { Failure } from '../../ui/states.js';
import { Hint, Time, Visible } from '../../ui/text.js';
import type { Tone } from '../../ui/tones.js';
import styles from './overview.module.css';

const NAMED = 3;

interface TileProps {
  icon: LucideIcon;
  label: string;
  to: string;
  tone: Tone;
  count: number;
  /** Shown when there is nothing. */
  calm: string;
  items: { name: string; to: string; note: ReactNode }[] | undefined;
}

function Tile({ icon: Icon, label, to, tone, count, calm, items = [] }: TileProps) {
  return (
    <Card p={0}>
      <Link to={to} className={styles.tile} data-tone={count > 0 ? tone : 'neutral'}>
        <span className={styles.label}>{label}</span>
        <span className={styles.figure}>{formatNumber(count)}</span>
        <Icon size={28} />
      </Link>
      {count === 0 ? (
        <Hint px="md" pb="sm">
          {calm}
        </Hint>
      ) : (
        <ul className={styles.named}>
          {items.slice(0, NAMED).map(({ name, to, note }, index) => (
            <li key={index}>
              <Link to={to} className={styles.clipped}>
                <Visible text={name} />
              </Link>
              <small>{note}</small>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

export function Attention({ overview: { skills, drafts, failingAutomations } }: { overview: Overview }) {
  const reviews = useRead(
    ['overview', 'reviews', skills.held, skills.regressions],
    (org, options) => org.skills.listReviews({ limit: NAMED }, options),
    { keepPrevious: true },
  );
  const { regressions = [], evalRegressions: broken = [] } = reviews.data ?? {};
  const oldestDrafts = useRead(
    ['overview', 'drafts', drafts],
    (org, options) => org.drafts.list({ limit: NAMED }, options),
    { enabled: !!drafts, keepPrevious: true },
  );
  return (
    <Section title="Needs a decision">
      <Failure error={reviews.error} retry={reviews.refetch} />
      <Failure error={oldestDrafts.error} retry={oldestDrafts.refetch} />
      <SimpleGrid cols={{ base: 1, xs: 2, lg: drafts === null ? 2 : 4 }}>
        <Tile
          icon={ShieldAlert}
          label="Held versions"
          to="/review"
          tone="warn"
          count={skills.held}
          calm="Nothing waits for a reviewer."
          items={reviews.data?.items.map((held) => ({
            name: held.key,
            to: reviewPath(held, { version: held.version }),
            note: <Time at={held.submittedAt} />,
          }))}
        />
        <Tile
          icon={TrendingDown}
          label="Regressions"
          to="/review"
          tone="bad"
          count={skills.regressions + broken.length}
          calm="No version is flagged."
          items={[
            ...regressions.map((flagged) => ({
              name: flagged.key,
              to: skillPath(flagged, { tab: 'outcomes' }),
              note: `v${flagged.baseline.version} → v${flagged.version}`,
            })),
            ...broken.map((each) => ({
              name: each.key,
              to: skillPath(each, { tab: 'evals', result: each.failed.id }),
              note: 'fails its evals',
            })),
          ]}
        />
        {drafts !== null && (
          <Tile
            icon={FilePen}
            label="Drafts"
            to="/drafts"
            tone="info"
            count={drafts}
            calm="No draft is open."
            items={oldestDrafts.data?.items.map((draft) => ({
              name: draft.key,
              to: draftPath(draft),
              note: <Time at={draft.createdAt} />,
            }))}
          />
        )}
        {failingAutomations && (
          <Tile
            icon={CalendarX}
            label="Failing automations"
            to="/automations"
            tone="bad"
            count={failingAutomations.length}
            calm="None failed its last run."
            items={failingAutomations.map(({ id, name, at }) => ({
              name,
              to: automationPath(id),
              note: <Time at={at} />,
            }))}
          />
        )}
      </SimpleGrid>
    </Section>
  );
}

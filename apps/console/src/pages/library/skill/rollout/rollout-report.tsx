import { Box, Group } from '@mantine/core';
import {
  ADVICE_TEXT,
  describeDifference,
  describeEvidence,
  describeRollout,
  MIN_PEOPLE_IN_ARM,
  otherWarnings,
  type RolloutReport,
} from '#libs/shared/contracts';
import { counted } from '../../../../ui/format.js';
import { Card, Section } from '../../../../ui/page.js';
import { Empty } from '../../../../ui/states.js';
import { Hint, Time } from '../../../../ui/text.js';
import { Notice, StatusTag, type Tone } from '../../../../ui/tones.js';
import overview from '../../../overview/overview.module.css';
import { useMay, type Subject } from '../use-skill.js';
import { RolloutActions } from './rollout-actions.js';
import { RolloutChart } from './rollout-chart.js';
import { ArmTable, HistoryTable } from './rollout-figures.js';
import { RolloutTimeline } from './rollout-timeline.js';
import styles from './rollout.module.css';

const STATUS_TONES = { running: 'info', completed: 'good', rolled_back: 'bad', stopped: 'neutral' } as const;
const ADVICE_TONES = {
  wait: 'neutral',
  advance: 'good',
  complete: 'good',
  ask: 'warn',
  roll_back: 'bad',
} satisfies Record<string, Tone>;

function Steps({ report: { status, steps, step } }: { report: RolloutReport }) {
  const reached = status === 'completed' ? steps.length : step;
  return (
    <ol className={styles.steps} aria-label="Steps" data-tone={STATUS_TONES[status]}>
      {[...steps.map((percent) => `${percent}%`), 'Everyone'].map((name, index) => (
        <li key={name} data-reached={index <= reached} aria-current={index === reached ? 'step' : undefined}>
          {name}
        </li>
      ))}
    </ol>
  );
}

function Advice({ report }: { report: RolloutReport }) {
  const { advice } = report;
  return (
    <>
      {advice && (
        <Notice tone={ADVICE_TONES[advice.action]} title={ADVICE_TEXT[advice.action]}>
          {advice.message}
        </Notice>
      )}
      {otherWarnings(report).map(({ code, message }) => (
        <Notice key={code} tone="warn">
          {message}
        </Notice>
      ))}
    </>
  );
}

/** Without the points before the first rate, and those after the last run, which all say the same. */
function trimmed(report: RolloutReport): RolloutReport {
  const rated = report.history.filter(
    ({ stable, candidate }) => (stable.successRate ?? candidate.successRate) !== null,
  );
  const runs = rated.map(({ stable, candidate }) => stable.runs + candidate.runs);
  const last = runs.findLastIndex((count, index) => count !== runs[index - 1]);
  return { ...report, history: rated.slice(0, last + 1) };
}

function OverTime({ report }: { report: RolloutReport }) {
  const { history, difference } = report;
  if (history.length === 0) {
    return (
      <Empty title="Too few rated runs for a chart">
        An arm has a success rate once {MIN_PEOPLE_IN_ARM} of its people have a run whose outcome is known.
      </Empty>
    );
  }
  const summary = [
    'Both arms over time.',
    describeEvidence(report),
    difference && `The difference is ${describeDifference(difference)}.`,
  ];
  return (
    <>
      <Card>
        <RolloutChart report={report} summary={summary.filter(Boolean).join(' ')} />
      </Card>
      <details>
        <summary className={overview.summary}>Show as a table</summary>
        <Box mt="xs">
          <HistoryTable report={report} />
        </Box>
      </details>
    </>
  );
}

export function Report({ subject, report }: { subject: Subject; report: RolloutReport }) {
  const may = useMay(subject);
  const { status, candidate, minHours, startedAt, endedAt, timeline } = report;
  return (
    <>
      <Section
        title={`Rollout of version ${candidate.version}`}
        description={describeRollout(report)}
        actions={status === 'running' && <RolloutActions rollout={report} may={may} />}
      >
        <Group gap="xs">
          <StatusTag status={status} />
          <Hint>
            Started <Time at={startedAt} />
            {endedAt ? (
              <>
                , ended <Time at={endedAt} />.
              </>
            ) : (
              `. ${minHours > 0 ? `Each step lasts at least ${counted(minHours, 'hour')}.` : ''}`
            )}
          </Hint>
        </Group>
        <Steps report={report} />
        <Advice report={report} />
      </Section>
      <Section
        title="Both versions"
        description="Each rate is the average of people's own. The difference also allows for the step, for how people fared before and for how many runs they have, so it is not the gap between the rates. It is clear only where its whole interval lies on one side of zero."
      >
        <OverTime report={trimmed(report)} />
        <ArmTable report={report} />
      </Section>
      <Section title="Timeline">
        <RolloutTimeline timeline={timeline} />
      </Section>
    </>
  );
}

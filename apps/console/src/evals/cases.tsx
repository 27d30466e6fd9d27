import { Group, Stack, Text } from '@mantine/core';
import {
  EVAL_ARMS,
  type AssertionResult,
  type CaseResult,
  type EvalArm,
  type EvalTrial,
} from '#libs/shared/contracts';
import { Fold } from '../ui/fold.js';
import { formatDuration, formatNumber } from '../ui/format.js';
import { Card } from '../ui/page.js';
import { Hint, Muted, UserText, Visible } from '../ui/text.js';
import { StatusTag } from '../ui/tones.js';
import { nameOfBaseline } from './comparison.js';

const statusOf = ({ passed }: AssertionResult) =>
  passed === null ? 'ungraded' : passed ? 'passed' : 'failed';

const hasPassed = ({ error, assertion_results }: EvalTrial) =>
  !error && assertion_results.every(({ passed }) => passed);

function Trial({ trial, name }: { trial: EvalTrial; name: string }) {
  const { error, loaded, total_tokens: tokens } = trial;
  const notes = [
    formatDuration(trial.duration_ms),
    tokens !== undefined && `${formatNumber(tokens)} tokens`,
    trial.arm === 'with_skill' && loaded === false && 'did not load the skill',
  ];
  return (
    <Stack gap={4}>
      <Text size="sm">
        <b>{name}</b> <Muted>{notes.filter(Boolean).join(', ')}</Muted>
      </Text>
      {error ? (
        <Text size="sm" component="div">
          <StatusTag status={error.code} tone="bad" /> <Visible text={error.message} />
        </Text>
      ) : (
        trial.assertion_results.map((result, index) => (
          <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
            <StatusTag status={statusOf(result)} />
            <div style={{ minWidth: 0 }}>
              <UserText size="sm" text={result.text} />
              <Hint size="xs" text={result.evidence} />
            </div>
          </Group>
        ))
      )}
    </Stack>
  );
}

function Case({ result, baseline }: { result: CaseResult; baseline: string | null }) {
  const { id, name, prompt, status, error, trials } = result;
  const names: Record<EvalArm, string> = {
    with_skill: 'This version',
    without_skill: nameOfBaseline(baseline),
  };
  const arms = EVAL_ARMS.map((arm) => ({ arm, own: trials.filter((trial) => trial.arm === arm) }));
  const tally = arms.map(
    ({ arm, own }) => `${names[arm].toLowerCase()} ${own.filter(hasPassed).length} of ${own.length}`,
  );
  const summary = (
    <>
      <StatusTag status={status} /> <Visible text={name ?? `Case ${id}`} />{' '}
      {error && <StatusTag status={error.code} tone="bad" />} <Muted>({tally.join(', ')})</Muted>
    </>
  );
  return (
    <Fold summary={summary}>
      <Card mb="xs">
        <UserText size="sm" mb="sm" text={`Prompt: ${prompt}`} />
        <Group align="flex-start" gap="lg">
          {arms.map(({ arm, own }) => (
            <Stack key={arm} gap="sm" flex="1 1 16rem" miw={0}>
              {own.map((trial, index) => (
                <Trial key={index} trial={trial} name={`${names[arm]}, trial ${index + 1}`} />
              ))}
            </Stack>
          ))}
        </Group>
      </Card>
    </Fold>
  );
}

/** Those that did not pass come first. */
export function Cases({ cases, baseline }: { cases: CaseResult[]; baseline: string | null }) {
  const sorted = cases.toSorted((a, b) => Number(a.status === 'passed') - Number(b.status === 'passed'));
  return (
    <Stack gap={6} role="group" aria-label="Cases">
      {sorted.map((result) => (
        <Case key={result.id} result={result} baseline={baseline} />
      ))}
    </Stack>
  );
}

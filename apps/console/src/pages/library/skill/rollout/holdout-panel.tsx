import { Group, Stack, Text, TextInput, Title } from '@mantine/core';
import {
  HOLDOUT_COMPARISONS,
  HOLDOUT_VERDICTS,
  holdoutRows,
  MAX_HOLDOUT_DAYS,
  MAX_HOLDOUT_PERCENT,
  type HoldoutReport,
  type HoldoutRow,
  type HoldoutVerdict,
} from '#libs/shared/contracts';
import { hasCode } from '../../../../api/errors.js';
import { useOrgIn } from '../../../../api/org.js';
import { useRead } from '../../../../api/reads.js';
import { DataTable, type Columns } from '../../../../ui/data-table.js';
import { DialogButton } from '../../../../ui/dialog-button.js';
import { ConfirmButton, FormDialog } from '../../../../ui/form-dialog.js';
import { useFields } from '../../../../ui/form.js';
import { formatTime } from '../../../../ui/format.js';
import { Section } from '../../../../ui/page.js';
import { Empty, Loaded } from '../../../../ui/states.js';
import { Notice, StatusTag, type Tone } from '../../../../ui/tones.js';
import { useMay, type Subject } from '../use-skill.js';

const TONES: Record<HoldoutVerdict, Tone> = {
  helps: 'good',
  hurts: 'bad',
  no_difference: 'neutral',
  too_little_traffic: 'info',
};

const COLUMNS: Columns<HoldoutRow> = {
  Measure: ({ measure }) => measure,
  'With the skill': { numeric: ({ withSkill }) => withSkill },
  'Held out': { numeric: ({ heldOut }) => heldOut },
  Difference: { numeric: ({ difference }) => difference },
  Interval: { numeric: ({ interval }) => interval },
};

const NOTES = {
  applicable: 'Chosen by their prompts alone, in the same way in both arms, whether or not they loaded it.',
  all: 'A check that needs no judgement of prompts. Other work dilutes the difference.',
};

/** Null if the skill has had none. */
function useHoldout({ key, scope }: Subject) {
  const { holdouts } = useOrgIn(scope);
  return useRead(['skill holdout', key, scope], (_, options) =>
    holdouts.get(key, { scope }, options).catch((error: unknown) => {
      if (hasCode(error, 'not_found')) return null;
      throw error;
    }),
  );
}

function StartDialog({ subject: { key, scope } }: { subject: Subject }) {
  const { holdouts } = useOrgIn(scope);
  const { values, bind } = useFields({ percent: '20', days: '14' });
  return (
    <FormDialog
      title={`Withhold ${key} from some people`}
      verb="Start the holdout"
      done="The holdout has started."
      submit={() => holdouts.start(key, { percent: Number(values.percent), days: Number(values.days) })}
    >
      <Text size="sm">
        People are chosen at random, and get the skill back when the time is up. A larger share gives an
        answer sooner.
      </Text>
      <Group grow>
        <TextInput
          label="Percent of people"
          type="number"
          min={1}
          max={MAX_HOLDOUT_PERCENT}
          required
          data-autofocus
          {...bind('percent')}
        />
        <TextInput label="Days" type="number" min={1} max={MAX_HOLDOUT_DAYS} required {...bind('days')} />
      </Group>
    </FormDialog>
  );
}

function StopButton({ subject: { key, scope } }: { subject: Subject }) {
  const { holdouts } = useOrgIn(scope);
  return (
    <ConfirmButton
      title={`Stop the holdout of ${key}?`}
      verb="Stop the holdout"
      done="The holdout has stopped."
      submit={() => holdouts.stop(key)}
    >
      Everyone gets the skill again. The result so far stays.
    </ConfirmButton>
  );
}

function Result({ report }: { report: HoldoutReport }) {
  const { status, percent, startedAt, endsAt, endedAt, verdict, summary, warnings } = report;
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <StatusTag status={status} />
        <Text size="sm">
          Withheld from {percent}% of people, from {formatTime(startedAt)} to {formatTime(endedAt ?? endsAt)}.
        </Text>
      </Group>
      <Notice tone={TONES[verdict]} title={HOLDOUT_VERDICTS[verdict]}>
        {summary}
      </Notice>
      {warnings.map(({ code, message }) => (
        <Notice key={code} tone="warn">
          {message}
        </Notice>
      ))}
      {(['applicable', 'all'] as const).map((which) => (
        <Stack key={which} gap={4} mt="xs">
          <Title order={3}>{HOLDOUT_COMPARISONS[which]}</Title>
          <Text c="dimmed" size="sm">
            {NOTES[which]}
          </Text>
          <DataTable
            label={HOLDOUT_COMPARISONS[which]}
            rows={holdoutRows(report[which])}
            keyOf={({ measure }) => measure}
            columns={COLUMNS}
          />
        </Stack>
      ))}
    </Stack>
  );
}

export function HoldoutPanel({ subject }: { subject: Subject }) {
  const query = useHoldout(subject);
  const mayChange = useMay(subject)('ai_skill.set.mtd') && query.data !== undefined;
  const action =
    query.data?.status === 'running' ? (
      <StopButton subject={subject} />
    ) : (
      <DialogButton dialog={<StartDialog subject={subject} />}>Start a holdout</DialogButton>
    );
  return (
    <Section
      title="Is it worth having?"
      description="A holdout withholds the skill from a share of people for a set time, and compares their runs with everyone else's."
      actions={mayChange && action}
    >
      <Loaded query={query}>
        {(report) => (report ? <Result report={report} /> : <Empty title="This skill has had no holdout" />)}
      </Loaded>
    </Section>
  );
}

import type { Tuning } from '#libs/contracts';
import { Loaded } from '../../ui/states.js';
import type { Field } from './setting-rows.js';
import { SettingsSection } from './settings-form.js';
import { useSettings } from './use-settings.js';

const DAYS = { kind: 'number', unit: 'days' } as const;
const HOURS = { kind: 'number', unit: 'hours', step: 'any' } as const;

const SYNTHESIS: Field<Tuning['synthesis']>[] = [
  { name: 'enabled', kind: 'switch', label: 'Make drafts on a schedule' },
  { name: 'agentId', kind: 'list', label: 'Agents', hint: 'The ids of those whose runs are read.' },
  { name: 'intervalHours', ...HOURS, label: 'Pause between passes' },
  { name: 'maxDocs', kind: 'number', unit: 'runs', label: 'Size of a batch' },
  {
    name: 'rewriteModel',
    kind: 'text',
    whenEmpty: 'None',
    label: 'Rewriting model',
    hint: 'As provider:model. It turns each draft into a general procedure.',
  },
];

const CURATOR: Field<Tuning['curator']>[] = [
  { name: 'enabled', kind: 'switch', label: 'Curate in the background' },
  { name: 'staleAfterDays', ...DAYS, label: 'Stale when idle for' },
  { name: 'archiveAfterDays', ...DAYS, label: 'Archived when idle for' },
  { name: 'intervalHours', ...HOURS, label: 'Pause between passes' },
  {
    name: 'minIdleHours',
    ...HOURS,
    label: 'Quiet time',
    hint: 'How long agents must have been quiet before a pass.',
  },
  { name: 'agentId', kind: 'text', label: 'Reviewing profile', hint: 'Its runner takes the review.' },
];

const ROUTING: Field<Tuning['routing']>[] = [
  {
    name: 'minSampleSize',
    kind: 'number',
    unit: 'runs',
    label: 'Smallest sample',
    hint: 'A model is not judged on fewer.',
  },
  {
    name: 'defaultModel',
    kind: 'text',
    whenEmpty: 'None',
    label: 'Default model',
    hint: 'Used when nothing else names one.',
  },
];

const MEMORY: Field<Tuning['memory']>[] = [
  { name: 'retentionDays', ...DAYS, label: "Keep a run's text for" },
  { name: 'maxPerSession', kind: 'number', unit: 'runs', label: 'Most kept for one session' },
];

const AUTOMATIONS: Field<Tuning['automations']>[] = [
  { name: 'maxConcurrentRuns', kind: 'number', label: 'Most runs at once' },
  { name: 'maxSteps', kind: 'number', label: 'Most model calls in a run' },
  { name: 'maxTokens', kind: 'number', label: 'Most tokens in a run' },
];

export function Component() {
  return (
    <Loaded query={useSettings()}>
      {(snapshot) => (
        <>
          <SettingsSection
            snapshot={snapshot}
            part="synthesis"
            fields={SYNTHESIS}
            title="Synthesis"
            description="Runs that went well become drafts."
          />
          <SettingsSection
            snapshot={snapshot}
            part="curator"
            fields={CURATOR}
            title="Curator"
            description="It retires the skills that agents wrote and no longer load."
          />
          <SettingsSection
            snapshot={snapshot}
            part="routing"
            fields={ROUTING}
            title="Routing"
            description="Past outcomes choose the model for a task."
          />
          <SettingsSection
            snapshot={snapshot}
            part="memory"
            fields={MEMORY}
            title="Memory"
            description="Agents can search the text of earlier runs."
          />
          <SettingsSection
            snapshot={snapshot}
            part="automations"
            fields={AUTOMATIONS}
            title="Automations"
            description="The bounds on scheduled runs."
          />
        </>
      )}
    </Loaded>
  );
}

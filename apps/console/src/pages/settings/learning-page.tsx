import type { Tuning } from '#libs/shared/contracts';
import { Loaded } from '../../ui/states.js';
import type { Field } from './setting-rows.js';
import { SettingsSection } from './settings-form.js';
import { useSettings } from './use-settings.js';

const DAYS = { kind: 'number', unit: 'days' } as const;
const HOURS = { kind: 'number', unit: 'hours', step: 'any' } as const;

const SYNTHESIS: Field<Tuning['synthesis']>[] = [
  { name: 'enabled', kind: 'switch' },
  { name: 'agentId', kind: 'list', hint: 'The ids of those whose shared runs are read, or * for all.' },
  { name: 'intervalHours', ...HOURS },
  { name: 'maxDocs', kind: 'number', unit: 'runs' },
  {
    name: 'rewriteModel',
    kind: 'text',
    whenEmpty: 'None',
    hint: 'As provider:model. It turns each draft into a general procedure.',
  },
];

const CURATOR: Field<Tuning['curator']>[] = [
  { name: 'enabled', kind: 'switch' },
  { name: 'staleAfterDays', ...DAYS },
  { name: 'archiveAfterDays', ...DAYS },
  { name: 'intervalHours', ...HOURS },
  {
    name: 'minIdleHours',
    ...HOURS,
    hint: 'How long agents must have been quiet before a pass.',
  },
  { name: 'agentId', kind: 'text', hint: 'Its runner takes the review.' },
];

const ROUTING: Field<Tuning['routing']>[] = [
  {
    name: 'minSampleSize',
    kind: 'number',
    unit: 'runs',
    hint: 'A model is not judged on fewer.',
  },
  {
    name: 'defaultModel',
    kind: 'text',
    whenEmpty: 'None',
    hint: 'Used when nothing else names one.',
  },
];

const JUDGE: Field<Tuning['judge']>[] = [
  {
    name: 'model',
    kind: 'text',
    whenEmpty: 'None',
    hint: 'As provider:model. It receives what agents wrote in evals, and the runs that it rates.',
  },
  { name: 'ratesRuns', kind: 'switch', hint: 'Without this it only grades evals.' },
  { name: 'maxPerDay', kind: 'number', unit: 'calls' },
  { name: 'delayMinutes', kind: 'number', unit: 'minutes' },
  { name: 'maxGradingsPerDay', kind: 'number', unit: 'trials' },
];

const MEMORY: Field<Tuning['memory']>[] = [
  { name: 'retentionDays', ...DAYS },
  { name: 'maxPerSession', kind: 'number', unit: 'runs' },
];

const DEMAND: Field<Tuning['demand']>[] = [{ name: 'minPeople', kind: 'number', unit: 'people' }];

const AUTOMATIONS: Field<Tuning['automations']>[] = [
  { name: 'maxConcurrentRuns', kind: 'number' },
  { name: 'maxSteps', kind: 'number' },
  { name: 'maxTokens', kind: 'number' },
];

export function Component() {
  return (
    <Loaded query={useSettings()}>
      {(settings) => (
        <>
          <SettingsSection
            settings={settings}
            part="synthesis"
            fields={SYNTHESIS}
            title="Synthesis"
            description="Runs that went well become drafts."
          />
          <SettingsSection
            settings={settings}
            part="judge"
            fields={JUDGE}
            title="Judge"
            description="A model grades the assertions of evals that are in words, and rates the shared runs that no person and no check has rated."
          />
          <SettingsSection
            settings={settings}
            part="curator"
            fields={CURATOR}
            title="Curator"
            description="It retires the skills that agents wrote and no longer load."
          />
          <SettingsSection
            settings={settings}
            part="routing"
            fields={ROUTING}
            title="Routing"
            description="Past outcomes choose the model for a task."
          />
          <SettingsSection
            settings={settings}
            part="memory"
            fields={MEMORY}
            title="Memory"
            description="Agents can search the text of earlier runs."
          />
          <SettingsSection
            settings={settings}
            part="demand"
            fields={DEMAND}
            title="Demand"
            description="Private requests show as demand, or help others to find a skill, only once several people agree."
          />
          <SettingsSection
            settings={settings}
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

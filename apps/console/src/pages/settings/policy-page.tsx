import { Switch } from '@mantine/core';
import type { Policy, Settings } from '#libs/shared/contracts';
import { DialogButton } from '../../ui/dialog-button.js';
import { Card, Section } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { UnsavedBar } from '../../ui/unsaved-bar.js';
import { PolicyDialog } from './policy-dialog.js';
import { FieldRows, Row, type Field } from './setting-rows.js';
import { useDraft, useSettings } from './use-settings.js';

const FIELDS: Field<Policy>[] = [
  {
    name: 'requireApproval',
    kind: 'switch',
    hint: 'Hold those that pass the audit, too. Built-in skills are exempt.',
  },
  {
    name: 'requireEvals',
    kind: 'switch',
    hint: "Hold a version until its suite has passed and it takes no other skill's queries. No suite is no pass.",
  },
  {
    name: 'fourEyes',
    kind: 'switch',
    hint: 'Nobody approves a version that they submitted.',
  },
  {
    name: 'agentWrites',
    kind: 'switch',
    states: ['review', 'serve'],
    hint: 'A skill that an agent saves is served to that agent at once, and to others after a person approves it.',
  },
  {
    name: 'allowedSources',
    kind: 'list',
    placeholder: 'host or host/owner',
    hint: 'The only remote sources to install from. Empty allows all.',
  },
];

const GATE_FIELDS: Field<Policy>[] = [
  {
    name: 'gateUpdates',
    kind: 'switch',
    hint: 'An update waits if it names a domain that no approved skill had, adds a hook or allows more tools.',
  },
  { name: 'gateInstalls', kind: 'switch', hint: 'Then only a person makes a domain known.' },
  {
    name: 'trustedDomains',
    kind: 'list',
    placeholder: 'example.com or github.com/acme',
    hint: 'Any skill may name these.',
  },
  {
    name: 'trustedInstallers',
    kind: 'list',
    placeholder: 'https://example.com/install.sh',
    hint: 'Any skill may download and run the scripts at exactly these addresses.',
  },
];

const ROLLOUT_FIELDS: Field<Policy>[] = [
  {
    name: 'rolloutMinUsers',
    kind: 'number',
    unit: 'users',
    whenEmpty: 'Never',
    hint: 'A skill with this many users in the last 30 days gets each new version in steps.',
  },
  { name: 'rolloutSteps', kind: 'steps', hint: 'After the last one, everyone gets the version.' },
  {
    name: 'rolloutMinHours',
    kind: 'number',
    unit: 'hours',
    step: 'any',
    hint: 'A rollback does not wait for it.',
  },
];

const RULES = {
  destructive_commands: 'Deletes home or system folders, or erases a disk.',
  remote_exec: 'Runs downloaded code, or opens a reverse shell.',
  exfiltration: 'Sends credentials or the environment over the network.',
  path_traversal: 'Reaches system or home files outside the skill.',
  symlink_escape: "Links to sensitive folders, or raises a file's rights.",
  prompt_injection: 'Tells the agent to drop its instructions or hide its actions.',
  hidden_content: 'Holds text that an agent reads and a person does not see.',
  obfuscation: 'Decodes text and executes the result.',
  embedded_secret: 'Holds a private key or a credential.',
  persistence: "Writes to start-up files, schedules or the agent's own settings.",
  redirection: 'Points a tool or the agent at another registry, proxy or server.',
  excessive_rights: 'Grants unbounded rights, or turns off a protection.',
  unreadable_content: 'Holds content that cannot be scanned.',
  llm_security_review: 'The LLM reviewer has a concern.',
};

function PolicyForm({ settings }: { settings: Settings }) {
  const draft = useDraft('policy', settings);
  const { blockRules } = draft.values;
  const toggle = (rule: string) =>
    draft.set(
      'blockRules',
      blockRules.includes(rule) ? blockRules.filter((other) => other !== rule) : [...blockRules, rule],
    );
  return (
    <>
      <Section
        title="Policy"
        description="You see what a change would do to the served skills before you save it."
      >
        <Card p={0}>
          <FieldRows fields={FIELDS} draft={draft} />
        </Card>
      </Section>
      <Section
        title="The gate"
        description="Trusting something releases the versions that waited only for it."
      >
        <Card p={0}>
          <FieldRows fields={GATE_FIELDS} draft={draft} />
        </Card>
      </Section>
      <Section
        title="Rollouts"
        description="These apply where an upload or an approval does not say how to roll its version out."
      >
        <Card p={0}>
          <FieldRows fields={ROLLOUT_FIELDS} draft={draft} />
        </Card>
      </Section>
      <Section
        title="Warnings that block"
        description="A warning holds a version for review. With its rule switched on here, it blocks the version."
      >
        <Card p={0}>
          {Object.entries(RULES).map(([rule, hint]) => (
            <Row key={rule} label={rule} hint={hint}>
              {(labelling) => (
                <Switch {...labelling} checked={blockRules.includes(rule)} onChange={() => toggle(rule)} />
              )}
            </Row>
          ))}
        </Card>
      </Section>
      {draft.isChanged && (
        <UnsavedBar onDiscard={draft.discard}>
          <DialogButton variant="filled" dialog={<PolicyDialog draft={draft} />}>
            Review and save
          </DialogButton>
        </UnsavedBar>
      )}
    </>
  );
}

export function Component() {
  return <Loaded query={useSettings()}>{(settings) => <PolicyForm settings={settings} />}</Loaded>;
}

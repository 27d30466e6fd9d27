import { Group } from '@mantine/core';
import type { Settings } from '#libs/shared/contracts';
import { useOrg } from '../../api/org.js';
import { DataTable } from '../../ui/data-table.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { ConfirmButton } from '../../ui/form-dialog.js';
import { Section } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Mono } from '../../ui/text.js';
import { ProviderDialog, type Provider } from './provider-dialog.js';
import { ProviderTestDialog } from './provider-test-dialog.js';
import type { Field } from './setting-rows.js';
import { SettingsSection } from './settings-form.js';
import { useSettings } from './use-settings.js';

const REVIEWER: Field<Settings['auditLlm']>[] = [
  { name: 'enabled', kind: 'switch' },
  { name: 'model', kind: 'text', whenEmpty: 'None', hint: 'As provider:model.' },
  { name: 'maxBundleBytes', kind: 'number', unit: 'bytes' },
  { name: 'maxOutputTokens', kind: 'number', unit: 'tokens' },
];

const EMBEDDINGS: Field<Settings['embeddings']>[] = [
  {
    name: 'model',
    kind: 'text',
    whenEmpty: "The server's own",
    hint: 'As provider:model. Anthropic has none.',
  },
];

function Providers({ settings }: { settings: Settings }) {
  const org = useOrg();
  const providers = Object.entries(settings.providers).map(([name, rest]) => ({ name, ...rest }));

  const actions = (provider: Provider) => (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      <DialogButton aria-label={`Test ${provider.name}`} dialog={<ProviderTestDialog name={provider.name} />}>
        Test
      </DialogButton>
      <DialogButton aria-label={`Edit ${provider.name}`} dialog={<ProviderDialog provider={provider} />}>
        Edit
      </DialogButton>
      <ConfirmButton
        title={`Remove ${provider.name}?`}
        verb="Remove"
        danger
        done="The provider is removed."
        button={{ 'aria-label': `Remove ${provider.name}` }}
        submit={() => org.updateSettings({ providers: { [provider.name]: null } })}
      >
        Its key is erased. A provider that a setting or a profile still uses cannot be removed.
      </ConfirmButton>
    </Group>
  );
  return (
    <Section
      title="Providers"
      description="The model APIs that the server may call for this org."
      actions={
        <DialogButton variant="filled" dialog={<ProviderDialog />}>
          New provider
        </DialogButton>
      }
    >
      <DataTable
        empty={
          <Empty title="No providers">
            The library works without one. Add one for the LLM reviewer, search by meaning, or automations
            that the server runs.
          </Empty>
        }
        label="Providers"
        rows={providers}
        keyOf={({ name }) => name}
        columns={{
          Name: ({ name }) => name,
          Protocol: ({ type }) => type,
          'Base URL': ({ baseUrl }) => <Mono text={baseUrl} />,
          Key: ({ hasApiKey }) => (hasApiKey ? 'Stored' : 'None'),
        }}
        actions={actions}
      />
    </Section>
  );
}

export function Component() {
  return (
    <Loaded query={useSettings()}>
      {(settings) => (
        <>
          <Providers settings={settings} />
          <SettingsSection
            settings={settings}
            part="auditLlm"
            fields={REVIEWER}
            title="LLM reviewer"
            description="Skills are sent to the provider. A change here has them audited again."
          />
          <SettingsSection
            settings={settings}
            part="embeddings"
            fields={EMBEDDINGS}
            title="Embeddings"
            description="Search goes by meaning as well as by words. A model here replaces the server's own."
          />
        </>
      )}
    </Loaded>
  );
}

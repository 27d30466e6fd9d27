import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { useState } from 'react';
import { PROVIDER_TYPES, type ProviderSettings } from '#libs/contracts';
import { FormDialog } from '../../ui/form-dialog.js';
import { SECRET_INPUT, useFields } from './use-fields.js';
import { useDialogSave, type Snapshot } from './use-settings.js';

export type Provider = ProviderSettings & { name: string };

interface Props {
  snapshot: Snapshot;
  provider?: Provider;
  onClose: () => void;
}

export function ProviderDialog({ snapshot, provider, onClose }: Props) {
  const save = useDialogSave('providers', snapshot);
  const [dropsKey, setDropsKey] = useState(false);
  const { values, bind, given } = useFields({
    name: provider?.name ?? '',
    type: provider?.type ?? '',
    baseUrl: provider?.baseUrl ?? '',
    apiKey: '',
  });
  const name = values.name.trim();

  async function submit() {
    if (!provider && Object.hasOwn(snapshot.settings.providers, name)) {
      throw new Error(`The provider ${name} exists already. Edit it, or choose another name.`);
    }
    const type = PROVIDER_TYPES.find((known) => known === values.type);
    await save({
      providers: { [name]: { type, baseUrl: given('baseUrl'), apiKey: dropsKey ? null : given('apiKey') } },
    });
  }

  return (
    <FormDialog
      title={provider ? `Edit ${name}` : 'New provider'}
      verb="Save"
      done="The provider is saved."
      submit={submit}
      onClose={onClose}
    >
      {!provider && (
        <TextInput
          label="Name"
          description="Its models are written name:model."
          required
          data-autofocus
          {...bind('name')}
        />
      )}
      <NativeSelect
        label="Protocol"
        data={provider ? PROVIDER_TYPES : [{ value: '', label: 'As the name suggests' }, ...PROVIDER_TYPES]}
        {...bind('type')}
      />
      <TextInput
        label="Base URL"
        description="The names openai and anthropic need none."
        placeholder="https://llm.example.com/v1"
        {...bind('baseUrl')}
      />
      {!dropsKey && (
        <TextInput
          label="API key"
          description={
            provider?.hasApiKey
              ? 'Leave it empty to keep the stored one. A new base URL needs it again.'
              : 'It is stored encrypted, and never shown again.'
          }
          {...SECRET_INPUT}
          {...bind('apiKey')}
        />
      )}
      {provider?.hasApiKey && (
        <Checkbox
          label="Erase the stored key"
          checked={dropsKey}
          onChange={({ target }) => setDropsKey(target.checked)}
        />
      )}
    </FormDialog>
  );
}

import { Checkbox, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useState, type ChangeEvent } from 'react';
import { ApiError } from '#libs/client';
import { DEFAULT_TIMING, type Automation, type AutomationRequest, type Timing } from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { useSession } from '../../api/session.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { ProfileField } from '../../automation/profile-field.js';
import { TimingFields } from './timing-fields.js';

/** An automation as it was read, with the ETag of that answer. */
export interface Edited {
  automation: Automation;
  etag: string | undefined;
}

interface Props {
  /** Without it, the dialog makes a new one. */
  edited?: Edited;
  onClose: () => void;
  onSaved?: (automation: Automation) => void;
}

type Fields = AutomationRequest & Timing & { name: string };

/** Without `enabled`, so that saving does not undo a pause. */
function fieldsOf(automation: Automation): Fields {
  const { name, profileId, schedule, timezone, monitor, monitorNotifyFirstRun } = automation;
  const { jitterSec, timeoutMs, maxRetries, retryBackoffMs } = automation;
  const limits = { jitterSec, timeoutMs, maxRetries, retryBackoffMs };
  return { name, profileId, schedule, timezone, monitor, monitorNotifyFirstRun, ...limits, prompt: '' };
}

function explainStale(error: unknown): never {
  if (!(error instanceof ApiError && error.code === 'precondition_failed')) throw error;
  throw new Error('Someone changed this automation meanwhile. Copy your prompt, cancel, and edit it again.');
}

export function AutomationDialog({ edited, onClose, onSaved }: Props) {
  const { automations } = useOrg();
  const { profile } = useSession();
  // The edit holds on to the answer that it began from, whatever is read meanwhile.
  const [ifMatch] = useState(edited?.etag);
  const [fields, setFields] = useState<Fields>(
    edited
      ? fieldsOf(edited.automation)
      : { ...DEFAULT_TIMING, name: '', schedule: '', prompt: '', profileId: profile ?? '', enabled: true },
  );
  const change = (changes: Partial<Fields>) => setFields((before) => ({ ...before, ...changes }));
  const text = (name: 'name' | 'schedule' | 'timezone' | 'prompt') => ({
    required: true,
    value: fields[name],
    onChange: ({ currentTarget }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      change({ [name]: currentTarget.value }),
  });
  const submit = () =>
    edited
      ? automations.save(edited.automation.id, fields, { ifMatch }).catch(explainStale)
      : automations.create(fields);

  return (
    <FormDialog
      title={edited ? 'Edit automation' : 'New automation'}
      verb={edited ? 'Save' : 'Create'}
      done={edited ? 'Saved the automation.' : 'Created the automation.'}
      size="lg"
      submit={submit}
      onSuccess={onSaved}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Name" data-autofocus {...text('name')} />
        <ProfileField required value={fields.profileId} onChange={(profileId) => change({ profileId })} />
        <TextInput label="Schedule" description="Cron fields, or “weekdays at 9am”." {...text('schedule')} />
        <TextInput label="Time zone" description="Such as Europe/Berlin." {...text('timezone')} />
      </SimpleGrid>
      <Textarea
        label="Prompt"
        description={
          edited
            ? 'Enter it again: the server shows a prompt to its runner alone.'
            : 'It is not shown again, and must hold no secret.'
        }
        rows={4}
        resize="vertical"
        {...text('prompt')}
      />
      <TimingFields timing={fields} onChange={change} />
      {!edited && (
        <Checkbox
          label="Enable it now"
          checked={fields.enabled}
          onChange={({ currentTarget }) => change({ enabled: currentTarget.checked })}
        />
      )}
    </FormDialog>
  );
}

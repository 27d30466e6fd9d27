import { NativeSelect, TagsInput, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { etagOf } from '#libs/client';
import {
  DEFAULT_OVERLAP_SECONDS,
  DEFAULT_WEBHOOK_TOPICS,
  MAX_OVERLAP_SECONDS,
  WEBHOOK_TOPICS,
  type Webhook,
} from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { SecretDialog } from '../../ui/secret-dialog.js';
import { explainStale } from './stale.js';
import { useFields } from './use-fields.js';

const SECRET = { noun: 'signing secret', advice: 'The receiver checks each message with it.' };

const OVERLAPS = [
  { value: '0', label: 'Stop at once' },
  { value: String(DEFAULT_OVERLAP_SECONDS), label: 'Also sign for a day' },
  { value: String(MAX_OVERLAP_SECONDS), label: 'Also sign for a week' },
];

/** Makes a webhook, or edits the one given. */
export function WebhookDialog({ webhook, onClose }: { webhook?: Webhook; onClose: () => void }) {
  const { webhooks } = useOrg();
  const { values, bind, given } = useFields({ name: webhook?.name ?? '', url: '' });
  const [topics, setTopics] = useState<string[]>(webhook?.topics ?? [...DEFAULT_WEBHOOK_TOPICS]);
  const request = { name: given('name'), url: given('url'), topics };
  const fields = (
    <>
      <TextInput label="Name" required={!!webhook?.name} data-autofocus {...bind('name')} />
      <TextInput
        label="URL"
        type="url"
        autoComplete="off"
        description={webhook ? 'Leave it empty to keep the stored one.' : 'Only its host is shown again.'}
        required={!webhook}
        {...bind('url')}
      />
      <TagsInput
        label="Topics"
        description="Also any event type of the log, or * for all of those."
        data={WEBHOOK_TOPICS}
        value={topics}
        onChange={setTopics}
      />
    </>
  );
  if (webhook) {
    const update = () =>
      webhooks.update(webhook.id, request, { ifMatch: etagOf(webhook) }).catch(explainStale);
    return (
      <FormDialog
        title="Edit the webhook"
        verb="Save"
        done="The webhook is saved."
        submit={update}
        onClose={onClose}
      >
        {fields}
      </FormDialog>
    );
  }
  const create = async () => (await webhooks.create({ ...request, url: values.url.trim() })).secret;
  return (
    <SecretDialog {...SECRET} title="New webhook" verb="Create webhook" submit={create} onClose={onClose}>
      {fields}
    </SecretDialog>
  );
}

export function RotateDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const { webhooks } = useOrg();
  const { values, bind } = useFields({ overlap: String(DEFAULT_OVERLAP_SECONDS) });
  const rotate = async () => (await webhooks.rotate(id, { overlapSeconds: Number(values.overlap) })).secret;
  return (
    <SecretDialog
      {...SECRET}
      title="Rotate the signing secret?"
      verb="Rotate"
      submit={rotate}
      onClose={onClose}
    >
      <Text size="sm">Messages are signed with a new secret from now on.</Text>
      <NativeSelect label="The old secret should" data={OVERLAPS} {...bind('overlap')} />
    </SecretDialog>
  );
}

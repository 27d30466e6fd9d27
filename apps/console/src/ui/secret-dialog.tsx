import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { FormDialog, useFocusBack } from './form-dialog.js';
import { Snippet } from './snippet.js';
import { Notice } from './tones.js';

interface Props extends Omit<ComponentProps<typeof FormDialog>, 'submit' | 'done' | 'onSuccess'> {
  /** What the secret is called, such as "key". */
  noun: string;
  /** What to do with it. */
  advice: ReactNode;
  /** Gives the secret. */
  submit: () => Promise<string>;
}

/** A form whose answer is a secret. It is shown once, and is gone with the dialog. */
export function SecretDialog({ noun, advice, submit, onClose, ...form }: Props) {
  const [secret, setSecret] = useState<string>();
  useFocusBack();
  if (secret === undefined) {
    return <FormDialog {...form} submit={submit} onClose={onClose} staysOpen onSuccess={setSecret} />;
  }
  return (
    <Modal opened onClose={onClose} title={`The new ${noun}`} size={form.size} closeOnClickOutside={false}>
      <Stack gap="sm">
        <Notice tone="warn">Copy it now. It is not shown again.</Notice>
        <Snippet text={secret} label={`the ${noun}`} />
        <Text size="sm" c="dimmed">
          {advice}
        </Text>
        <Group justify="flex-end">
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}

import { Button, Group, Modal, Stack, Text, Textarea, type ButtonProps } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { useAction, type ActionOptions } from '../api/action.js';
import { Failure } from './states.js';
import { Visible } from './text.js';

interface DialogProps<Answer> extends Omit<ActionOptions<void, Answer>, 'showsError'> {
  title: string;
  /** The verb on the button. */
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  size?: string;
  /** The write leads to another step, so its success does not call `onClose`. */
  staysOpen?: boolean;
  submit: () => Promise<Answer>;
  onClose: () => void;
  children?: ReactNode;
}

/** A form in a dialog, open while it is rendered. It closes once the write has worked, and else shows why not. */
export function FormDialog<Answer>(props: DialogProps<Answer>) {
  const { title, verb, danger, disabled, size, submit, done, onSuccess, onClose, children } = props;
  const action = useAction(submit, {
    done,
    showsError: true,
    onSuccess(answer) {
      if (!props.staysOpen) onClose();
      onSuccess?.(answer);
    },
  });
  useFocusBack();
  return (
    <Modal opened onClose={onClose} title={<Visible text={title} />} size={size} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!action.isPending) action.mutate();
        }}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === 'Enter' && (ctrlKey || metaKey) && !disabled) currentTarget.requestSubmit();
        }}
      >
        <Stack gap="sm">
          {children}
          <Failure error={action.error} />
          <Group justify="flex-end" gap="xs" mt={4}>
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              loading={action.isPending}
              disabled={disabled}
            >
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

interface ConfirmProps<Answer> extends Omit<DialogProps<Answer>, 'submit' | 'disabled'> {
  /** Asks for a reason, which is kept with the event. */
  reason?: 'required' | 'optional';
  submit: (reason: string) => Promise<Answer>;
}

/** Its children say what will happen. */
export function ConfirmDialog<Answer>({ reason, submit, children, ...dialog }: ConfirmProps<Answer>) {
  const [text, setText] = useState('');
  return (
    <FormDialog {...dialog} submit={() => submit(text.trim())}>
      <Text component="div" size="sm">
        {children}
      </Text>
      {reason && (
        <Textarea
          label="Reason"
          required={reason === 'required'}
          data-autofocus
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
        />
      )}
    </FormDialog>
  );
}

/** A button that asks first. It bears the dialog's verb. */
export function ConfirmButton<Answer>({
  button,
  ...dialog
}: Omit<ConfirmProps<Answer>, 'onClose'> & { button?: ButtonProps & { 'aria-label'?: string } }) {
  const [opened, setOpened] = useState(false);
  return (
    <>
      <Button variant="default" {...button} onClick={() => setOpened(true)}>
        {dialog.verb}
      </Button>
      {opened && <ConfirmDialog {...dialog} onClose={() => setOpened(false)} />}
    </>
  );
}

/** Mantine gives the focus back when a dialog closes, but not when it is unmounted. */
export function useFocusBack(): void {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus();
    },
    [opener],
  );
}

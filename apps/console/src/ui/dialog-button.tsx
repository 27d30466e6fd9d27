import { Button, type ButtonProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';

interface Props extends ButtonProps {
  'aria-label'?: string;
  /** It is mounted only while open, so it starts afresh and keeps nothing. */
  dialog: (onClose: () => void) => ReactNode;
}

export function DialogButton({ dialog, ...button }: Props) {
  const [opened, setOpened] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpened(true)} />
      {opened && dialog(() => setOpened(false))}
    </>
  );
}

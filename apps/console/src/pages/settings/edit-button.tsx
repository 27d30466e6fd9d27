import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action.js';

interface Props<Item> {
  name: string;
  read: () => Promise<Item>;
  dialog: (item: Item, onClose: () => void) => ReactNode;
}

/** Reads the item alone before it opens the dialog, because a row of a list has no ETag. */
export function EditButton<Item>({ name, read, dialog }: Props<Item>) {
  const reading = useAction(read);
  return (
    <>
      <Button variant="default" aria-label={`Edit ${name}`} onClick={() => reading.mutate()}>
        Edit
      </Button>
      {reading.isSuccess && dialog(reading.data, reading.reset)}
    </>
  );
}

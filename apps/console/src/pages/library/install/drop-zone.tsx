import { Button, Group, Stack, Text } from '@mantine/core';
import { FolderUp } from 'lucide-react';
import { useRef, useState } from 'react';
import { counted, formatBytes } from '../../../ui/format.js';
import { Failure } from '../../../ui/states.js';
import { Visible } from '../../../ui/text.js';
import styles from '../library.module.css';
import { chosenFiles, droppedFiles } from './dropped-files.js';
import { pick, sizeOf, type Picked, type PickedFile } from './pack.js';

function Chooser({
  label,
  folder,
  onChoose,
}: {
  label: string;
  folder?: boolean;
  onChoose: (files: PickedFile[]) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button variant="default" onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        {...(folder && { webkitdirectory: '' })}
        onChange={({ currentTarget }) => {
          onChoose(chosenFiles(currentTarget.files));
          currentTarget.value = '';
        }}
      />
    </>
  );
}

const describe = (picked: Picked) =>
  'archive' in picked
    ? formatBytes(picked.archive.size)
    : `${counted(picked.files.length, 'file')}, ${formatBytes(sizeOf(picked.files))}. A browser cannot read execute bits. To keep them, choose an archive.`;

export function DropZone({
  picked,
  onPick,
}: {
  picked: Picked | null;
  onPick: (picked: Picked | null) => void;
}) {
  const [isOver, setOver] = useState(false);
  const [error, setError] = useState<Error | null>(null);

  async function take(files: PickedFile[] | Promise<PickedFile[]>) {
    try {
      onPick(pick(await files));
      setError(null);
    } catch (refusal) {
      onPick(null);
      setError(refusal as Error);
    }
  }

  return (
    <>
      <Stack
        className={styles.drop}
        align="center"
        ta="center"
        gap={6}
        data-over={isOver || undefined}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          void take(droppedFiles(event.dataTransfer));
        }}
      >
        <FolderUp size={22} strokeWidth={1.5} />
        <Text fw={500} role="status">
          <Visible
            text={picked ? picked.name || 'Ready to install' : 'Drop a folder, an archive or a SKILL.md'}
          />
        </Text>
        <Text size="sm" c="dimmed">
          {picked
            ? describe(picked)
            : 'One skill or a tree of them. A zip, .skill or tar.gz may be up to 64 MiB.'}
        </Text>
        <Group gap="xs" mt="xs" justify="center">
          <Chooser label="Choose a folder" folder onChoose={(files) => void take(files)} />
          <Chooser label="Choose a file" onChoose={(files) => void take(files)} />
        </Group>
      </Stack>
      <Failure error={error} />
    </>
  );
}

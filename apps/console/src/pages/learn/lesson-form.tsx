import {
  Button,
  CloseButton,
  Group,
  NumberInput,
  SimpleGrid,
  Stack,
  Text,
  Textarea,
  TextInput,
} from '@mantine/core';
import { FileText, Folder } from 'lucide-react';
import { useRef, useState } from 'react';
import { counted, formatBytes, formatNumber } from '../../ui/format.js';
import { Failure } from '../../ui/states.js';
import { Visible } from '../../ui/text.js';
import { chosenFiles, droppedFiles } from '../library/install/dropped-files.js';
import type { PickedFile } from '../library/install/pack.js';
import styles from './learn.module.css';
import { defaultOf, LIMIT_LABELS, type Lesson, type Limit } from './lesson.js';
import { grouped, sizeOf, type Picked } from './picked.js';

type Take = (files: PickedFile[] | Promise<PickedFile[]>) => void;

function Chooser({ label, folder, take }: { label: string; folder?: boolean; take: Take }) {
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
        multiple
        {...(folder && { webkitdirectory: '' })}
        onChange={({ currentTarget }) => {
          take(chosenFiles(currentTarget.files));
          currentTarget.value = '';
        }}
      />
    </>
  );
}

function DropZone({ add }: { add: (picked: Picked[]) => void }) {
  const [isOver, setOver] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  const take: Take = (files) => {
    setError(null);
    Promise.resolve(files).then(grouped).then(add, setError);
  };
  return (
    <div
      className={styles.drop}
      data-over={isOver || undefined}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(droppedFiles(event.dataTransfer));
      }}
    >
      <Text fw={500}>Drop files or a folder here</Text>
      <Text size="sm" c="dimmed">
        Text, Markdown, HTML, PDF, office documents, notebooks and archives.
      </Text>
      <Group gap="xs" mt={6} justify="center">
        <Chooser label="Choose files" take={take} />
        <Chooser label="Choose a folder" folder take={take} />
      </Group>
      <Failure error={error} />
    </div>
  );
}

function PickedRow({ picked, remove }: { picked: Picked; remove: () => void }) {
  const isFolder = picked.type === 'folder';
  return (
    <Group gap="xs" wrap="nowrap">
      {isFolder ? <Folder size={14} /> : <FileText size={14} />}
      <Text size="sm" flex={1} miw={0}>
        <Visible text={picked.name} />
      </Text>
      <Text size="xs" c="dimmed">
        {isFolder && `${counted(picked.members.length, 'file')}, `}
        {formatBytes(sizeOf(picked))}
      </Text>
      <CloseButton size="sm" aria-label={`Remove ${picked.name}`} onClick={remove} />
    </Group>
  );
}

export function LessonForm({
  lesson,
  change,
}: {
  lesson: Lesson;
  change: (changes: Partial<Lesson>) => void;
}) {
  const { picked, limits } = lesson;
  const without = (others: Picked[]) =>
    picked.filter(({ name }) => !others.some((other) => other.name === name));
  const field = (name: 'urls' | 'text' | 'agentId') => ({
    value: lesson[name],
    onChange: (event: { currentTarget: { value: string } }) => change({ [name]: event.currentTarget.value }),
  });
  return (
    <Stack gap="sm">
      <DropZone add={(added) => change({ picked: [...without(added), ...added] })} />
      {picked.map((each) => (
        <PickedRow key={each.name} picked={each} remove={() => change({ picked: without([each]) })} />
      ))}
      <Textarea
        label="URLs"
        description="Public pages, one a line. The server fetches them."
        {...field('urls')}
      />
      <Textarea label="Text" rows={5} resize="vertical" {...field('text')} />
      <details className={styles.options}>
        <summary>Options</summary>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" mt="xs">
          <TextInput label="Agent that keeps the memory" placeholder="default" {...field('agentId')} />
          {(Object.keys(LIMIT_LABELS) as Limit[]).map((limit) => (
            <NumberInput
              key={limit}
              label={LIMIT_LABELS[limit]}
              placeholder={formatNumber(defaultOf(limit))}
              hideControls
              allowDecimal={false}
              allowNegative={false}
              thousandSeparator=","
              value={limits[limit] ?? ''}
              onChange={(value) =>
                change({ limits: { ...limits, [limit]: value === '' ? undefined : Number(value) } })
              }
            />
          ))}
        </SimpleGrid>
      </details>
    </Stack>
  );
}

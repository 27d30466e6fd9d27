import { Box, Switch, TagsInput, Text, TextInput } from '@mantine/core';
import { useId, useState, type ReactNode } from 'react';
import { parseSteps, STEPS_RULE } from '#libs/shared/contracts';
import { labelOf } from '../../messages/fields.js';
import { Hint } from '../../ui/text.js';
import styles from './settings.module.css';
import type { Draft } from './use-settings.js';

interface Named {
  label: string;
  hint?: string;
}

export type Field<Values> = { name: keyof Values & string; hint?: string } &
  /** `states` are its values when on and off, if they are not true and false. */
  (
    | { kind: 'switch'; states?: [string, string] }
    | { kind: 'list'; placeholder?: string }
    | { kind: 'steps' }
    /** With `whenEmpty`, which says what that means, it may be cleared. */
    | { kind: 'number'; unit?: string; step?: 'any'; whenEmpty?: string }
    | { kind: 'text'; whenEmpty?: string }
  );

interface Labelling {
  id: string;
  'aria-describedby': string | undefined;
}

/** A name and a hint at the left, and their control at the right. */
export function Row({ label, hint, children }: Named & { children: (labelling: Labelling) => ReactNode }) {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className={styles.row}>
      <Box flex="1 1 11rem" miw={0}>
        <Text component="label" htmlFor={id} size="sm" fw={500}>
          {label}
        </Text>
        {hint && (
          <Text id={hintId} size="sm" c="dimmed">
            {hint}
          </Text>
        )}
      </Box>
      {children({ id, 'aria-describedby': hintId })}
    </div>
  );
}

const WIDE = { base: '100%', xs: '18rem' };

/** What is typed becomes the value whenever it is valid, and gives way to the value when the field is left. */
function StepsInput({
  value,
  onChange,
  ...labelling
}: Labelling & { value: number[]; onChange: (steps: number[]) => void }) {
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      {...labelling}
      w={WIDE}
      value={typed ?? value.join(', ')}
      error={typed !== undefined && !parseSteps(typed) && STEPS_RULE}
      onChange={({ target }) => {
        const steps = parseSteps(target.value);
        setTyped(target.value);
        if (steps) onChange(steps);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function Control<Values>({
  field,
  draft,
  ...labelling
}: Labelling & { field: Field<Values>; draft: Draft<Values> }) {
  const value = draft.values[field.name];
  const set = (next: unknown) => draft.set(field.name, next);
  switch (field.kind) {
    case 'switch': {
      const [on, off] = field.states ?? [true, false];
      return (
        <Switch
          {...labelling}
          checked={value === on}
          onChange={({ target }) => set(target.checked ? on : off)}
        />
      );
    }
    case 'list':
      return (
        <TagsInput
          {...labelling}
          w={WIDE}
          placeholder={field.placeholder}
          value={value as string[]}
          onChange={set}
        />
      );
    case 'steps':
      return <StepsInput {...labelling} value={value as number[]} onChange={set} />;
    case 'number':
      return (
        <TextInput
          {...labelling}
          type="number"
          w="8.5rem"
          required={!field.whenEmpty}
          placeholder={field.whenEmpty}
          min={0}
          step={field.step}
          rightSection={field.unit && <Hint size="xs">{field.unit}</Hint>}
          rightSectionWidth={field.unit && 48}
          value={(value as number | null) ?? ''}
          onChange={({ target }) => set(target.value ? target.valueAsNumber : null)}
        />
      );
    case 'text':
      return (
        <TextInput
          {...labelling}
          w={WIDE}
          required={!field.whenEmpty}
          placeholder={field.whenEmpty}
          value={(value as string | null) ?? ''}
          onChange={({ target }) => set(target.value.trim() || null)}
        />
      );
  }
}

export function FieldRows<Values>({ fields, draft }: { fields: Field<Values>[]; draft: Draft<Values> }) {
  return fields.map((field) => (
    <Row key={field.name} label={labelOf(`${draft.part}.${field.name}`)} hint={field.hint}>
      {(labelling) => <Control field={field} draft={draft} {...labelling} />}
    </Row>
  ));
}

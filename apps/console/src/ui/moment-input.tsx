import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';

interface Props extends Omit<TextInputProps, 'value' | 'onChange'> {
  /** A time with its zone, or `''`. */
  value: string;
  onChange: (value: string) => void;
}

function toLocal(at: string): string {
  const time = new Date(at);
  if (!at.includes('T') || Number.isNaN(time.getTime())) return '';
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** A date and time, typed in the reader's zone. */
export function MomentInput({ value, onChange, ...input }: Props) {
  // `value` may lag behind the keys, and must not overwrite a field that is half typed.
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <TextInput
      {...input}
      type="datetime-local"
      step={1}
      max="9999-12-30T00:00"
      value={typed ?? toLocal(value)}
      onBlur={() => setTyped(null)}
      onChange={({ currentTarget: { value: local } }) => {
        setTyped(local);
        onChange(new Date(local).toJSON() ?? '');
      }}
    />
  );
}

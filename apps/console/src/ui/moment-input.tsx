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
      min="2000-01-01T00:00"
      max="9999-12-30T00:00"
      value={typed ?? toLocal(value)}
      onBlur={() => setTyped(null)}
      onChange={({ currentTarget: { value: local, validity } }) => {
        setTyped(local);
        // A year is 0002 and 0020 on its way to 2030.
        if (validity.valid) onChange(local && new Date(local).toISOString());
      }}
    />
  );
}

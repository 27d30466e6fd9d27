import { useState } from 'react';

/** The text fields of a small form. `bind` gives the props of one input. */
export function useFields<Name extends string>(initial: Record<Name, string>) {
  const [values, setValues] = useState(initial);
  const bind = (name: Name) => ({
    value: values[name],
    onChange({ currentTarget: { value } }: { currentTarget: { value: string } }) {
      setValues((before) => ({ ...before, [name]: value }));
    },
  });
  /** Undefined for one that was left empty. */
  const given = (name: Name) => values[name].trim() || undefined;
  return { values, bind, given };
}

/** Keeps a password manager from filling in, or offering to save, what is not the user's password. */
export const SECRET_INPUT = { type: 'password', autoComplete: 'new-password' } as const;

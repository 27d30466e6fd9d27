import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseJson } from '#libs/shared/kernel';

/** Replaces a file in one step, readable by its owner alone. */
export function writePrivateFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode, flush: true });
  renameSync(draft, path);
}

export function writePrivateJson(path: string, value: object): void {
  writePrivateFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Undefined if the file does not exist. One that is not JSON gives `ifDamaged`, or else an error. */
export function readPrivateJson(path: string, { ifDamaged }: { ifDamaged?: null } = {}): unknown {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  const value = parseJson(text.trim());
  if (value === undefined && ifDamaged === undefined)
    throw new Error(`${path} is not valid JSON. Mend it, or restore it from a back-up.`);
  return value ?? null;
}

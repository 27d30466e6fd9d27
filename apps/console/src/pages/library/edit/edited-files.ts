import type { UploadedFile } from '#libs/contracts';
import { base64Of } from '../../../files/upload.js';

export interface OriginalFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
  /** Null for a file that cannot be edited here. */
  text: string | null;
}

/** The new text by path; null for a file that is deleted. */
export type Edits = ReadonlyMap<string, string | null>;

/** A text area knows only line feeds. */
export const asTyped = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Typing a file back to what it was is no edit. */
export function withEdit(edits: Edits, originals: OriginalFile[], path: string, text: string | null): Edits {
  const original = originals.find((file) => file.path === path);
  const isAsBefore = original ? original.text !== null && asTyped(original.text) === text : text === null;
  const next = new Map(edits);
  if (isAsBefore) next.delete(path);
  else next.set(path, text);
  return next;
}

/** Files without an edit keep every byte, and edited ones, saved as UTF-8, their execute bit and CRLF line ends. */
export function toUpload(originals: OriginalFile[], edits: Edits): UploadedFile[] {
  const kept = originals
    .filter(({ path }) => !edits.has(path))
    .map(({ path, bytes, executable }): UploadedFile => ({
      path,
      content: base64Of(bytes),
      encoding: 'base64',
      executable,
    }));
  const edited = [...edits].flatMap(([path, text]) => {
    if (text === null) return [];
    const original = originals.find((file) => file.path === path);
    const hasCrlf = /^[^\n]*\r\n/.test(original?.text ?? '');
    return {
      path,
      content: hasCrlf ? text.replaceAll('\n', '\r\n') : text,
      executable: original?.executable,
    };
  });
  return [...kept, ...edited];
}

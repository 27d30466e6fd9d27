import { redact } from '#libs/audit';
import { oneLine } from '#libs/kernel';
import type { Extracted } from './extracted.js';
import { nothing } from './omitted.js';

/** Puts each file's text under its path, until `maxBytes` are filled. */
export async function readFolder<File extends { path: string }>(
  files: File[],
  maxBytes: number,
  read: (file: File, room: number) => Promise<Extracted>,
): Promise<Extracted> {
  const folder = nothing();
  let room = maxBytes;
  for (const file of files) {
    const path = redact(oneLine(file.path).toWellFormed());
    const heading = `${folder.text && '\n\n'}## ${path.text}\n\n`;
    const roomForText = room - Buffer.byteLength(heading);
    const { text, items, redactions, omissions } =
      roomForText > 0 ? await read(file, roomForText) : nothing('output_budget');
    folder.omissions.push(...omissions);
    if (text) {
      folder.text += heading + text;
      folder.items += items;
      folder.redactions += path.count + redactions;
      room = roomForText - Buffer.byteLength(text);
    }
    if (omissions.includes('output_budget')) break;
  }
  return folder;
}

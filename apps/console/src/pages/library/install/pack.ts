import { Zip, ZipDeflate } from 'fflate';
import { MOST_FILES, sizeOf, type PickedFile } from '../../../files/picked-files.js';
import { formatBytes, formatNumber } from '../../../ui/format.js';

/** What to install: an archive as it is, or files to pack. `name` names their source, and a skill at their top. */
export type Picked = { name: string; archive: Blob } | { name: string; files: PickedFile[] };

// The server's limits, checked here so that nobody waits for an upload that it would refuse.
const MOST_ARCHIVE_BYTES = 64 << 20;
const MOST_UNPACKED_BYTES = 256 << 20;

const ARCHIVE = /\.(zip|skill|tar|tgz|tar\.gz)$/i;
const SKILL_FILE = /(^|\/)SKILL\.md$/i;

function demandAtMost(most: number, bytes: number, what: string): void {
  if (bytes <= most) return;
  throw new Error(
    `${what} is ${formatBytes(bytes)}, and the limit is ${formatBytes(most)}. Install it in parts, or from its repository.`,
  );
}

/** Throws, in words for the user, if these cannot be installed. Loose files have an empty `name`. */
export function pick(chosen: PickedFile[]): Picked {
  const files = chosen.filter(({ path }) => !path.split('/').includes('.git'));
  const [first] = files;
  if (first && files.length === 1 && ARCHIVE.test(first.path) && !first.path.includes('/')) {
    demandAtMost(MOST_ARCHIVE_BYTES, first.file.size, 'This archive');
    return { name: first.path, archive: first.file };
  }
  if (files.length > MOST_FILES)
    throw new Error(`This holds more than ${formatNumber(MOST_FILES)} files. Choose a folder further in.`);
  if (!first || !files.some(({ path }) => SKILL_FILE.test(path)))
    throw new Error('This holds no SKILL.md. Choose the folder of a skill, a tree of them, or one archive.');
  demandAtMost(MOST_UNPACKED_BYTES, sizeOf(files), 'This folder');

  const top = first.path.slice(0, first.path.indexOf('/') + 1);
  if (!top || !files.every(({ path }) => path.startsWith(top))) return { name: '', files };
  return {
    name: top.slice(0, -1),
    files: files.map(({ path, file }) => ({ path: path.slice(top.length), file })),
  };
}

/** The server finds the skills in an archive, so files are sent as one. */
export async function pack(picked: Picked): Promise<Uint8Array> {
  if ('archive' in picked) return new Uint8Array(await picked.archive.arrayBuffer());
  const parts: BlobPart[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
  });
  for (const { path, file } of picked.files) {
    const entry = new ZipDeflate(path, { level: 1 });
    zip.add(entry);
    entry.push(new Uint8Array(await file.arrayBuffer()), true);
  }
  zip.end();
  const archive = new Blob(parts);
  demandAtMost(MOST_ARCHIVE_BYTES, archive.size, 'Packed, this folder');
  return new Uint8Array(await archive.arrayBuffer());
}

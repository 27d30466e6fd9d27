// Many skills as one tar: each skill's files below `<name>/`, and then `.digests/<name>`, which seals them.
// A tar's entries do not refer to each other, so runs of them can be made once and joined in any order.
import { once } from 'node:events';
import type { Pack } from 'tar-stream';
import type { BundleFile } from './bundle/bundle.js';
import { assertWithinLimits, type BundleLimits } from './bundle/limits.js';

const BLOCK = 512;
const SEALS = '.digests/';
const DIGEST_BYTES = 64;

export const END_OF_TAR = Buffer.alloc(2 * BLOCK);

type Entry = Pick<BundleFile, 'path' | 'bytes' | 'executable'>;

// Most commands load this file, and few need a tar.
let library: Promise<typeof import('tar-stream')> | undefined;
const tar = () => (library ??= import('tar-stream').then((module) => module.default));

const headerOf = ({ path, executable }: Omit<Entry, 'bytes'>, size: number) => ({
  name: path,
  size,
  mode: executable ? 0o755 : 0o644,
  mtime: new Date(0),
});

async function packed(fill: (pack: Pack) => Promise<unknown>): Promise<Buffer> {
  const pack = (await tar()).pack();
  const chunks: Buffer[] = [];
  pack.on('data', (chunk) => chunks.push(chunk as Buffer));
  await fill(pack);
  return Buffer.concat(chunks);
}

export const inFolder = <File extends { path: string }>(name: string, file: File): File => ({
  ...file,
  path: `${name}/${file.path}`,
});

export const sealOf = (name: string, digest: string): Entry => ({
  path: SEALS + name,
  bytes: Buffer.from(digest),
  executable: false,
});

/** Without the tar's end. */
export async function tarEntries(entries: readonly Entry[]): Promise<Buffer> {
  const whole = await packed((pack) => {
    for (const { bytes, ...file } of entries)
      pack.entry(headerOf(file, bytes.length), Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    pack.finalize();
    return once(pack, 'end');
  });
  return whole.subarray(0, -END_OF_TAR.length);
}

/** What goes before and after a file whose bytes are sent apart. */
export async function tarFrame(file: Omit<Entry, 'bytes'>, size: number): Promise<[Buffer, Buffer]> {
  const before = await packed((pack) => {
    pack.entry(headerOf(file, size));
    // The header is out once the pack waits for the content.
    return new Promise((resolve) => setImmediate(resolve));
  });
  return [before, END_OF_TAR.subarray(0, -size & (BLOCK - 1))];
}

/** Neither its paths nor its digest have been checked. */
export type ArchivedFolder = { name: string } & (
  { files: BundleFile[]; digest: string } | { fault: unknown }
);

export interface FolderReading {
  limits: BundleLimits;
  /** Called before a folder's first bytes are read. It may throw to end the reading. */
  onBegin: (name: string) => void;
}

/** Holds one skill at a time, and gives only those that are sealed. `feed` writes the tar to its argument. */
export async function* readFolderArchive(
  feed: (sink: NodeJS.WritableStream) => Promise<void>,
  { limits, onBegin }: FolderReading,
): AsyncGenerator<ArchivedFolder> {
  const extract = (await tar()).extract();
  const fed = feed(extract);
  fed.catch((error: unknown) => extract.destroy(error as Error));
  let open: { name: string; files: BundleFile[]; size: number; fault?: unknown } | undefined;

  for await (const entry of extract) {
    const { name: path, type, mode, size } = entry.header;
    const isSeal = path.startsWith(SEALS) && size === DIGEST_BYTES;
    const name = isSeal ? path.slice(SEALS.length) : path.slice(0, Math.max(path.indexOf('/'), 0));
    if (open?.name !== name) {
      onBegin(name);
      open = { name, files: [], size: 0 };
    }
    try {
      if (type !== 'file') throw new Error('it has an entry that is no file');
      if (!isSeal) assertWithinLimits(open.files.length + 1, (open.size += size), limits);
    } catch (fault) {
      open.fault ??= fault;
    }
    const chunks: Buffer[] = [];
    for await (const chunk of entry as AsyncIterable<Buffer>) if (!open.fault) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    if (isSeal) {
      const { files, fault } = open;
      open = undefined;
      yield fault ? { name, fault } : { name, files, digest: bytes.toString() };
    } else if (!open.fault) {
      open.files.push({ path: path.slice(name.length + 1), bytes, executable: !!(mode & 0o100) });
    }
  }
  await fed;
}

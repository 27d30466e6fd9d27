import { crc32 } from 'node:zlib';
import { paced } from '#libs/infra/platform';
import type { StreamedFile } from '#libs/library/skills';

const LOCAL_HEADER = 0x04034b50;
const CENTRAL_HEADER = 0x02014b50;
const END_OF_DIRECTORY = 0x06054b50;
const MADE_ON_UNIX = (3 << 8) | 63;
const VERSION_NEEDED = 20;
const UTF8_NAMES = 1 << 11;
/** Noon on 1 January 2000, as MS-DOS wrote it. */
const [TIME, DATE] = [12 << 11, (20 << 9) | (1 << 5) | 1];

export type ZipPart = Buffer | StreamedFile;

const short = (value: number) => [value & 0xff, (value >>> 8) & 0xff];
const long = (value: number) => [...short(value), ...short(value >>> 16)];

async function checksumOf(file: StreamedFile): Promise<number> {
  let checksum = 0;
  for await (const chunk of paced(file.chunks())) checksum = crc32(chunk, checksum);
  return checksum;
}

/**
 * A zip as the bytes around its large files, which stay in the database. Zip libraries either take a file whole or
 * write other headers for a stream.
 *
 * It is the same on every node and in every release, since one node's index names the digest of another's archive.
 * That rules out compression, whose output differs between builds of zlib and between processors. A skill's limits
 * are far below those that would need Zip64.
 */
export async function reproducibleZip(files: StreamedFile[]): Promise<ZipPart[]> {
  const parts: ZipPart[] = [];
  let open: Uint8Array[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const file of files) {
    const name = Buffer.from(file.path);
    const shared = [
      ...[VERSION_NEEDED, UTF8_NAMES, 0, TIME, DATE].flatMap(short),
      ...[await checksumOf(file), file.size, file.size].flatMap(long),
      ...[name.length, 0].flatMap(short),
    ];
    const mode = file.executable ? 0o100755 : 0o100644;
    const place = [...[0, 0, 0, 0, mode].flatMap(short), ...long(offset)];
    directory.push(Buffer.from([...long(CENTRAL_HEADER), ...short(MADE_ON_UNIX), ...shared, ...place]), name);
    const header = Buffer.from([...long(LOCAL_HEADER), ...shared]);
    offset += header.length + name.length + file.size;
    open.push(header, name);
    if (file.bytes) open.push(file.bytes);
    else {
      parts.push(Buffer.concat(open), file);
      open = [];
    }
  }
  const listed = Buffer.concat(directory);
  const counts = [0, 0, files.length, files.length].flatMap(short);
  const end = [...long(END_OF_DIRECTORY), ...counts, ...long(listed.length), ...long(offset), ...short(0)];
  return [...parts, Buffer.concat([...open, listed, Buffer.from(end)])];
}

export async function* chunksOf(parts: readonly ZipPart[]): AsyncGenerator<Uint8Array> {
  for (const part of parts) yield* Buffer.isBuffer(part) ? [part] : part.chunks();
}

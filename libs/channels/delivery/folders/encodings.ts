import { promisify } from 'node:util';
import { constants, gzip, gzipSync, type ZlibOptions } from 'node:zlib';
import { getOrInsert, splitBefore } from '#libs/shared/kernel';
import { timeSlices } from '#libs/infra/platform';
import {
  encodeUpload,
  END_OF_TAR,
  inFolder,
  sealOf,
  tarEntries,
  tarFrame,
  type BundleFile,
} from '#libs/formats/skill-format';
import type { StreamedFile } from '#libs/library/skills';

/** A stretch of a response: its bytes, or for a large file what streams them. */
export type Part = Buffer | (() => AsyncIterable<Buffer>);

/** Turns a skill's files into parts that every response with that skill can share. */
export type Encoding = (files: StreamedFile[], folder: { name: string; digest: string }) => Promise<Part[]>;

const RUN_BYTES = 1 << 20;
/** Up to here, a trip to the thread pool costs more than the work. */
const INLINE_BYTES = 32 << 10;
const SAMPLE_BYTES = 4096;
const SAMPLES = 4;
const WORTHWHILE_RATIO = 0.9;

const isInMemory = (file: StreamedFile): file is StreamedFile & BundleFile => !!file.bytes;

/** The fastest level, and tables no larger than the input needs, as clearing them is much of a small input's cost. */
function optionsFor({ length }: Uint8Array, level: number = constants.Z_BEST_SPEED): ZlibOptions {
  const windowBits = Math.min(Math.max(Math.ceil(Math.log2(length + 1)), 9), 15);
  return { level, windowBits, memLevel: windowBits - 7, chunkSize: length + (length >> 6) + 1024 };
}

/** Images and archives do not shrink, and trying takes thirty times as long as copying them. */
function shrinks(bytes: Uint8Array): boolean {
  const starts = Array.from({ length: SAMPLES }, (_, at) =>
    Math.floor(((at + 0.5) * bytes.length) / SAMPLES),
  );
  const sample = Buffer.concat(starts.map((start) => bytes.subarray(start, start + SAMPLE_BYTES)));
  return gzipSync(sample, optionsFor(sample)).length < WORTHWHILE_RATIO * sample.length;
}

/** A gzip file may be any number of such members, one after another. */
async function gzipMember(bytes: Uint8Array): Promise<Buffer> {
  const member =
    bytes.length <= INLINE_BYTES
      ? gzipSync(bytes, optionsFor(bytes))
      : await promisify(gzip)(bytes, optionsFor(bytes, shrinks(bytes) ? undefined : 0));
  // Zlib's buffer has room for the whole input, and a cache would keep all of it.
  return member.length < bytes.length ? Buffer.from(Uint8Array.from(member).buffer) : member;
}

export const END_OF_ARCHIVE = gzipSync(END_OF_TAR);

// Readers of a large file share its chunks, so what is made of a chunk is made once, and goes with it.
const gzipped = new WeakMap<Uint8Array, Promise<Buffer>>();
const escaped = new WeakMap<Uint8Array, Buffer>();
const inBase64 = new WeakMap<Uint8Array, Buffer[]>();

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);
const base64Of = (bytes: Buffer) => Buffer.from(bytes.toString('base64'), 'latin1');

// These are not closures of the encodings, which would keep all of a skill's files with each cached part.
const streamed = (encode: (file: StreamedFile) => AsyncIterable<Buffer>, file: StreamedFile) => () =>
  encode(file);

async function* gzipChunks(file: StreamedFile): AsyncGenerator<Buffer> {
  for await (const chunk of file.chunks()) yield getOrInsert(gzipped, chunk, () => gzipMember(chunk));
}

/** Read as Latin-1, the bytes of a character that two chunks share pass unchanged. */
async function* textChunks(file: StreamedFile): AsyncGenerator<Buffer> {
  for await (const chunk of file.chunks()) {
    yield getOrInsert(escaped, chunk, () =>
      Buffer.from(JSON.stringify(asBuffer(chunk).toString('latin1')), 'latin1').subarray(1, -1),
    );
  }
}

/** Base64 takes three bytes at a time. Only the three that lie across two chunks are encoded for each reader. */
async function* base64Chunks(file: StreamedFile): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of file.chunks()) {
    const start = Math.min((3 - rest.length) % 3, chunk.length);
    const end = chunk.length - ((chunk.length - start) % 3);
    const seam = Buffer.concat([rest, chunk.subarray(0, start)]);
    const isWhole = seam.length % 3 === 0;
    if (isWhole) yield base64Of(seam);
    yield (getOrInsert(inBase64, chunk, () => [])[start] ??= base64Of(asBuffer(chunk).subarray(start, end)));
    rest = isWhole ? Buffer.from(chunk.subarray(end)) : seam;
  }
  yield base64Of(rest);
}

/** `isPlainUtf8`, a chunk at a time. */
async function isPlainText(file: StreamedFile): Promise<boolean> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const decodes = (chunk?: Uint8Array) => {
    try {
      decoder.decode(chunk, { stream: !!chunk });
      return true;
    } catch {
      return false;
    }
  };
  const giveWay = timeSlices();
  for await (const chunk of file.chunks()) {
    if (asBuffer(chunk).includes(0) || !decodes(chunk)) return false;
    await giveWay();
  }
  return decodes();
}

/** A skill's entries in a gzipped tar. */
export const asArchive: Encoding = async (files, { name, digest }) => {
  const parts: Part[] = [];
  for (const file of files) {
    if (file.bytes) continue;
    const [before, after] = await tarFrame(inFolder(name, file), file.size);
    parts.push(await gzipMember(before), streamed(gzipChunks, file), await gzipMember(after));
  }
  const entries = [...files.filter(isInMemory).map((file) => inFolder(name, file)), sealOf(name, digest)];
  let size = 0;
  const isFull = ({ bytes }: BundleFile) => {
    const full = size >= RUN_BYTES;
    size = (full ? 0 : size) + bytes.length;
    return full;
  };
  for (const run of splitBefore(entries, isFull)) parts.push(await gzipMember(await tarEntries(run)));
  return parts;
};

/** The items of `FolderFiles.files`, with their commas. */
export const asJson: Encoding = async (files) => {
  const parts: Part[] = [];
  const giveWay = timeSlices();
  for (const file of files) {
    const comma = parts.length > 0 ? ',' : '';
    if (isInMemory(file)) parts.push(Buffer.from(comma + JSON.stringify(encodeUpload([file])[0])));
    else {
      const isText = await isPlainText(file);
      parts.push(
        Buffer.from(`${comma}{"path":${JSON.stringify(file.path)},"content":"`),
        streamed(isText ? textChunks : base64Chunks, file),
        Buffer.from(`","encoding":"${isText ? 'utf8' : 'base64'}","executable":${file.executable}}`),
      );
    }
    await giveWay();
  }
  return parts;
};

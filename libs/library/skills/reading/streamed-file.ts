import type { StoredFile } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import type { BundleFile } from '#libs/formats/skill-format';

/** A file that is in memory only if it is small. One that is kept in a cache costs no more than its `bytes`. */
export interface StreamedFile extends StoredFile {
  /** Absent for a large file. */
  bytes?: Uint8Array;
  encoding?: string;
  /** The bytes of any file, checked against `sha256`. Each call reads from the start, as fast as it is asked. */
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export function inMemory(file: BundleFile, digest = sha256(file.bytes)): StreamedFile {
  const { path, executable, bytes, encoding } = file;
  return { path, executable, bytes, encoding, size: bytes.length, sha256: digest, chunks: () => [bytes] };
}

/** For the rare reader that needs even a large file in one piece. */
export async function wholeFile(file: StreamedFile): Promise<BundleFile> {
  const { path, executable, encoding } = file;
  if (file.bytes) return { path, executable, bytes: file.bytes, ...(encoding && { encoding }) };
  const chunks: Uint8Array[] = [];
  for await (const chunk of file.chunks()) chunks.push(chunk);
  return { path, executable, bytes: Buffer.concat(chunks) };
}

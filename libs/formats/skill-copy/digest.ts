import { sha256 } from '#libs/shared/kernel';
import { holdsLeftover } from './leftovers.js';

const CHECKSUM_DIGITS = 16;
/** Codex writes a manifest for a plugin that has none. */
const CODEX_ADDITIONS = '.codex-plugin/';

export interface HashedFile {
  path: string;
  sha256: string;
  executable: boolean;
}

export const byPathBytes = (left: { path: string }, right: { path: string }): number =>
  Buffer.compare(Buffer.from(left.path), Buffer.from(right.path));

/** The digest of the version that has these files. */
export function digestOfFiles(files: readonly HashedFile[]): string {
  const lines = files
    .toSorted(byPathBytes)
    .map((file) => `${file.path}\t${file.sha256}${file.executable ? '\tx' : ''}`);
  return sha256(lines.join('\n'));
}

/** Tells an edited copy from the delivered one. It leaves out what a client or a run may change by itself. */
export function checksumOfFiles(files: readonly Omit<HashedFile, 'executable'>[]): string {
  const lasting = files.filter(({ path }) => !holdsLeftover(path) && !path.startsWith(CODEX_ADDITIONS));
  const plain = lasting.map((file) => ({ ...file, path: file.path.normalize(), executable: false }));
  return digestOfFiles(plain).slice(0, CHECKSUM_DIGITS);
}

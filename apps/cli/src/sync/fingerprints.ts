import { join } from 'node:path';
import { sha256 } from '#libs/shared/kernel';
import { decodeText, formerEncodingOf, isText, type BundleFile } from '#libs/formats/skill-format';
import { entryAt, isExecutable } from '../disk.js';
import { quickFingerprintOf } from './drift.js';
import type { FileMark } from './schemas.js';

/** The same for a text however it is saved: line ends, BOM and encoding do not count. */
export function fingerprintOf(bytes: Uint8Array): string {
  // Lock files hold the fingerprints that earlier releases took, so these must not change.
  const file = { bytes, encoding: formerEncodingOf(bytes) };
  if (!file.encoding) return quickFingerprintOf(bytes);
  return sha256(isText(file) ? decodeText(file) : bytes);
}

/** Modes are read back, since some file systems give every file the same one. */
export function marksOf(folder: string, files: readonly BundleFile[]): FileMark[] {
  return files.map(({ path, bytes }) => {
    const stats = entryAt(join(folder, path));
    const [fingerprint, quick] = [fingerprintOf(bytes), quickFingerprintOf(bytes)];
    const executable = !!stats && isExecutable(stats);
    return { path, fingerprint, ...(quick !== fingerprint && { quick }), executable };
  });
}

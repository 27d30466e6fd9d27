import { sha256 } from '#libs/shared/kernel';
import { byPathBytes, digestOfFiles } from '#libs/formats/skill-copy';
import type { EncodedFile } from '../text.js';
import { assertWithinLimits, type BundleLimits, DEFAULT_BUNDLE_LIMITS } from './limits.js';
import { assertDistinct, holdsJunk, toBundlePath } from './paths.js';

export interface BundleFile extends EncodedFile {
  path: string;
  executable: boolean;
}

export const textFile = (path: string, text: string): BundleFile => ({
  path,
  bytes: Buffer.from(text),
  executable: false,
});

export interface Bundle {
  /** Sorted by the UTF-8 bytes of the path. */
  files: (BundleFile & { sha256: string })[];
  digest: string;
  /** Bytes in all files. */
  size: number;
}

/** Cleans, checks and hashes a skill's files. Whether SKILL.md is among them is for lint to say. */
export function createBundle(files: BundleFile[], limits: BundleLimits = DEFAULT_BUNDLE_LIMITS): Bundle {
  const kept = files.filter(({ path }) => !holdsJunk(path));
  const size = kept.reduce((sum, { bytes }) => sum + bytes.byteLength, 0);
  assertWithinLimits(kept.length, size, limits);

  const sorted = kept
    .map(({ path, bytes, executable, encoding }) => ({
      path: toBundlePath(path),
      bytes,
      executable,
      ...(encoding && { encoding }),
    }))
    .sort(byPathBytes);
  assertDistinct(sorted.map(({ path }) => path));

  const hashed = sorted.map((file) => ({ ...file, sha256: sha256(file.bytes) }));
  return { files: hashed, digest: digestOfFiles(hashed), size };
}

// Hooks load this file, so it imports no package.
import { isUtf8 } from 'node:buffer';
import { byText, sha256, withParents } from '#libs/shared/kernel';
import { isLeftover } from '#libs/formats/skill-copy';
import { entryAt, isExecutable, readPlainFileSync } from '../disk-entry.js';
import { filesIn, WHOLE, type Budget } from './folder-files.js';
import type { FileMark } from './schemas.js';

export interface Edit {
  /** `.` if the folder itself has become a file or a link. */
  path: string;
  change: 'changed' | 'added' | 'deleted' | 'mode';
}

interface Comparison {
  fingerprintOf: (bytes: Buffer) => string;
  /** Files beyond it count as unchanged. */
  budget?: Budget;
}

/** Python rewrites these when it runs, also if they came with the skill. */
const isBytecode = (path: string) => path.split('/').includes('__pycache__');

/** Equal to `fingerprintOf` for UTF-8 and for data. It needs no decoder, so any other text counts as data. */
export function quickFingerprintOf(bytes: Uint8Array): string {
  if (!isUtf8(bytes) || bytes.includes(0)) return sha256(bytes);
  const text = Buffer.from(bytes).toString();
  return sha256(text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n'));
}

function hasContent(bytes: Buffer, { fingerprint, quick }: FileMark, { fingerprintOf }: Comparison): boolean {
  // Most files are saved as they are fingerprinted, and need no decoding.
  return [fingerprint, quick].includes(sha256(bytes)) || fingerprintOf(bytes) === fingerprint;
}

/**
 * How a copy differs from what was written; null if no file is left of it. Only paths found on disk are
 * opened, never those of the marks, and no link is followed.
 */
export function editsIn(folder: string, marks: readonly FileMark[], comparison: Comparison): Edit[] | null {
  const root = entryAt(folder);
  if (!root) return null;
  if (!root.isDirectory()) return [{ path: '.', change: 'changed' }];

  const unseen = new Map(
    marks.filter(({ path }) => !isBytecode(path)).map((mark) => [mark.path.normalize(), mark]),
  );
  const expected = unseen.size;
  const shipped = new Set([...unseen.keys()].flatMap(withParents));
  const isSkipped = (name: string, path: string) => isLeftover(name) && !shipped.has(path.normalize());
  const left = { files: Infinity, bytes: Infinity, ...comparison.budget };
  const edits: Edit[] = [];

  for (const { absolute, stats, ...file } of filesIn(folder, isSkipped)) {
    if (left.files-- === 0) return edits;
    const path = file.path.normalize();
    const mark = unseen.get(path);
    unseen.delete(path);
    const isCompared = stats.size <= left.bytes;
    if (isCompared) left.bytes -= stats.size;
    if (!mark) edits.push({ path, change: 'added' });
    else if (!stats.isFile() || stats.size > WHOLE.bytes) edits.push({ path, change: 'changed' });
    else if (isCompared && !hasContent(readPlainFileSync(absolute), mark, comparison)) {
      edits.push({ path, change: 'changed' });
    } else if (process.platform !== 'win32' && isExecutable(stats) !== mark.executable) {
      edits.push({ path, change: 'mode' });
    }
  }

  if (edits.length === 0 && unseen.size === expected) return null;
  for (const path of unseen.keys()) edits.push({ path, change: 'deleted' });
  return edits.sort(byText(({ path }) => path));
}

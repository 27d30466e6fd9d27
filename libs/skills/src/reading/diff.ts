import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileChange } from '#libs/contracts';
import { compareText } from '#libs/kernel';
import { decodeText, isText, type BundleFile } from '#libs/skill-format';

export interface DiffTask {
  before: BundleFile[];
  after: BundleFile[];
}

/** The search for a shortest diff costs the square of this. */
const MAX_EDITED_LINES = 2000;
/** For all files together. The rest are shown as replaced. */
const SEARCH_BUDGET_MS = 2000;

const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);

/** Always right and linear, if not the shortest: a reviewer must never be left without the new text. */
function replacement(oldName: string, newName: string, oldText: string, newText: string): string {
  const [removed, added] = [linesOf(oldText), linesOf(newText)];
  const range = ({ length }: string[]) => `${length > 0 ? 1 : 0},${length}`;
  const header = [`--- ${oldName}`, `+++ ${newName}`, `@@ -${range(removed)} +${range(added)} @@`];
  return `${header
    .concat(
      removed.map((line) => `-${line}`),
      added.map((line) => `+${line}`),
    )
    .join('\n')}\n`;
}

function patchOf(
  path: string,
  msLeft: number,
  before?: BundleFile,
  after?: BundleFile,
): Pick<FileChange, 'patch' | 'note'> {
  if (before && after && Buffer.compare(before.bytes, after.bytes) === 0)
    return { patch: null, note: 'Only the execute bit changed.' };
  if ([before, after].some((file) => file && !isText(file.bytes)))
    return { patch: null, note: 'The file is binary.' };
  const [oldText, newText] = [before ? decodeText(before.bytes) : '', after ? decodeText(after.bytes) : ''];
  if (oldText === newText)
    return {
      patch: null,
      note: before && after ? 'Only the encoding or the line ends changed.' : 'The file is empty.',
    };

  const [oldName, newName] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
  const options = {
    context: 3,
    maxEditLength: MAX_EDITED_LINES,
    timeout: msLeft,
    headerOptions: FILE_HEADERS_ONLY,
  };
  const shortest =
    msLeft > 0 &&
    before &&
    after &&
    createTwoFilesPatch(oldName, newName, oldText, newText, undefined, undefined, options);
  return { patch: shortest || replacement(oldName, newName, oldText, newText) };
}

export function diffFiles({ before, after }: DiffTask): FileChange[] {
  const deadline = performance.now() + SEARCH_BUDGET_MS;
  const byPath = (files: BundleFile[]) => new Map(files.map((file) => [file.path, file]));
  const [older, newer] = [byPath(before), byPath(after)];
  return [...new Set([...older.keys(), ...newer.keys()])].sort(compareText).flatMap((path): FileChange[] => {
    const [from, to] = [older.get(path), newer.get(path)];
    const modeChanged = !!to && to.executable !== (from?.executable ?? false);
    if (from && to && !modeChanged && Buffer.compare(from.bytes, to.bytes) === 0) return [];
    const change = !from ? 'added' : !to ? 'removed' : 'modified';
    return [
      {
        path,
        change,
        ...(modeChanged && { executable: to.executable }),
        ...patchOf(path, deadline - performance.now(), from, to),
      },
    ];
  });
}

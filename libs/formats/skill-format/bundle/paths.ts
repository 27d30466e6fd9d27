import { foldPath } from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import { isJunk } from '#libs/formats/skill-copy';

export const SKILL_FILE = 'SKILL.md';

const MAX_PATH_BYTES = 1024;
const MAX_STEP_BYTES = 255;
const MAX_PATH_STEPS = 32;

export { isJunk };

export function holdsJunk(path: string): boolean {
  return path.split('/').some(isJunk);
}

export function isSkillFileName(name: string): boolean {
  return /^skill\.md$/i.test(name);
}

/** The path under which a file is stored. Refuses one that could land elsewhere on any system. */
export function toBundlePath(written: string): string {
  const path = written.replace(/^(\.\/)+/, '');
  const fault = escapeFault(path) ?? spellingFault(path);
  if (fault) throw invalidPath(written, fault);
  return isSkillFileName(path) ? SKILL_FILE : path;
}

export function invalidPath(path: string, fault: string): Refusal {
  return new Refusal('invalid_path', `The path ${quote(path)} ${fault}.`, { path: path.toWellFormed() });
}

/** Why a path would leave the folder that it is joined to, if it would. */
export function escapeFault(path: string): string | undefined {
  if (/^(\/|[a-z]:)/i.test(path)) return 'is absolute. Make it relative to the skill’s folder';
  if (path.split('/').includes('..')) return 'has a ".." step. Keep every file inside the skill’s folder';
  return undefined;
}

function spellingFault(path: string): string | undefined {
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `is longer than ${MAX_PATH_BYTES} bytes. Shorten it`;
  if (path.includes('\\')) return 'has a backslash. Separate folders with "/"';
  if (/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u.test(path)) return 'has a control character. Rename the file';
  if (!path.isWellFormed()) return 'is not valid Unicode. Rename the file';
  const steps = path.split('/');
  if (steps.length > MAX_PATH_STEPS) return `is more than ${MAX_PATH_STEPS} levels deep. Move the file up`;
  for (const step of steps) {
    // Windows drops trailing dots and spaces, which would make ".. " a step up.
    if (/^[. ]*$/.test(step)) return 'has a step with no name. Write it as "folder/file"';
    if (Buffer.byteLength(step) > MAX_STEP_BYTES)
      return `has a name above ${MAX_STEP_BYTES} bytes. Shorten it`;
    if (isGitAlias(step)) return 'has a name that some systems take for ".git". Rename it';
  }
  return undefined;
}

function isGitAlias(step: string): boolean {
  return !isJunk(step) && /^(\.git|git~1)[. ]*(:|$)/i.test(step.replace(/\p{Cf}/gu, ''));
}

/** Refuses paths that one file system or another could not keep apart. */
export function assertDistinct(paths: string[]): void {
  const seen = new Map<string, { path: string; isFolder: boolean }>();
  for (const filePath of paths) {
    let path = '';
    for (const step of filePath.split('/')) {
      path = path ? `${path}/${step}` : step;
      const isFolder = path !== filePath;
      const folded = foldPath(path);
      const other = seen.get(folded);
      if (!other) seen.set(folded, { path, isFolder });
      else if (other.path !== path) {
        throw duplicate(path, `differs from ${quote(other.path)} only in letter case or Unicode form`);
      } else if (other.isFolder !== isFolder) throw duplicate(path, 'is both a file and a folder');
      else if (!isFolder) throw duplicate(path, 'is given twice');
    }
  }
}

function duplicate(path: string, fault: string): Refusal {
  return new Refusal('duplicate_path', `The path ${quote(path)} ${fault}. Rename or remove one.`, { path });
}

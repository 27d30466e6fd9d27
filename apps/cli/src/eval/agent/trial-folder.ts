import { copyFile, lstat, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isEvalFile } from '#libs/formats/evals';
import { textOf, type BundleFile } from '#libs/formats/skill-format';
import { byText, truncate } from '#libs/shared/kernel';
import { discard, readPlainFile, writeSkill } from '../../disk.js';
import { SKILL_FOLDERS } from '../../runner/work-folder.js';
import { newScratch } from './scratch.js';
import type { MadeFile, TrialSkill } from './types.js';

const UNLISTED = new Set([...SKILL_FOLDERS, '.git', 'node_modules', '__pycache__', '.venv']);
const MAX_ENTRIES = 5000;
const MAX_FILES = 200;
const MAX_KEPT_BYTES = 64 << 20;
const MAX_TEXT_CHARACTERS = 100_000;

/** Where one trial runs. Both arms' folders differ only in the skill. */
export class TrialFolder {
  private readonly scratch = newScratch();
  readonly dir = join(this.scratch, 'project');
  readonly reportFile = join(this.scratch, 'report.json');
  private inputs: readonly BundleFile[] = [];

  async fill(skills: TrialSkill[], inputs: readonly BundleFile[]): Promise<void> {
    for (const place of SKILL_FOLDERS) {
      await mkdir(join(this.dir, place), { recursive: true });
      for (const { key, files } of skills)
        writeSkill(
          join(this.dir, place, key),
          files.filter(({ path }) => !isEvalFile(path)),
        );
    }
    this.inputs = inputs;
    for (const { path, bytes, executable } of inputs) {
      await mkdir(dirname(join(this.dir, path)), { recursive: true });
      await writeFile(join(this.dir, path), bytes, { mode: executable ? 0o777 : 0o666 });
    }
  }

  /** Lists the files that are new or changed, and copies them into `target`. Links are not followed. */
  async collect(target: string): Promise<MadeFile[]> {
    const made: MadeFile[] = [];
    let room = MAX_KEPT_BYTES;
    await discard(target);
    for (const path of await this.paths()) {
      if (made.length === MAX_FILES) break;
      const source = join(this.dir, path);
      const size = (await lstat(source).catch(() => undefined))?.size ?? 0;
      const bytes = size > room ? undefined : await readPlainFile(source).catch(() => undefined);
      const input = this.inputs.find((one) => one.path === path);
      if (input && bytes?.equals(input.bytes)) continue;
      const text = bytes && textOf(bytes);
      made.push({ path, size, ...(text !== undefined && { text: truncate(text, MAX_TEXT_CHARACTERS) }) });
      if (!bytes) continue;
      room -= size;
      await mkdir(dirname(join(target, path)), { recursive: true });
      await copyFile(source, join(target, path));
    }
    return made;
  }

  /** What an agent has made read-only is left to the system's cleaning. */
  async close(): Promise<void> {
    await discard(this.scratch).catch(() => undefined);
  }

  /** Those nearest the top come first. */
  private async paths(): Promise<string[]> {
    const [folders, files]: [string[], string[]] = [[''], []];
    for (const folder of folders) {
      const entries = await readdir(join(this.dir, folder), { withFileTypes: true }).catch(() => []);
      for (const entry of entries.sort(byText(({ name }) => name))) {
        const path = join(folder, entry.name);
        if (folders.length + files.length > MAX_ENTRIES) return files;
        if (entry.isFile()) files.push(path);
        else if (entry.isDirectory() && !UNLISTED.has(path) && !UNLISTED.has(entry.name)) folders.push(path);
      }
    }
    return files;
  }
}

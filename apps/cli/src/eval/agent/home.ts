import { copyFileSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from '../../disk.js';
import { AGENT_FOLDERS } from '../../sync/agents.js';

/** Below the home, wherever an agent may find a copy of a skill. */
const HIDDEN = [
  ...Object.values(AGENT_FOLDERS).map(({ user }) => user),
  '.codex/skills',
  ...['.claude', '.codex', '.cursor'].map((folder) => `${folder}/plugins`),
];

/** None if the folder cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** A home of links to all that the user's holds, logins included, but for skills and plugins. */
export class HomeWithoutSkills {
  private readonly linked: string[] = [];

  private constructor(
    private readonly real: string,
    readonly dir: string,
  ) {}

  /** Undefined if the home has nothing to hide. */
  static of(real: string, dir: string): HomeWithoutSkills | undefined {
    const hidden = HIDDEN.filter((path) => namesIn(join(real, path)).length > 0);
    if (hidden.length === 0) return undefined;
    const home = new HomeWithoutSkills(real, dir);
    home.mirror('', hidden);
    return home;
  }

  /** An agent that renews its login replaces the link with a file, and the old login may no longer work. */
  keepRenewedFiles(): void {
    for (const path of this.linked) {
      const [renewed, original] = [entryAt(join(this.dir, path)), entryAt(join(this.real, path))];
      if (renewed?.isFile() && original?.isFile() && renewed.mtimeMs >= original.mtimeMs)
        copyFileSync(join(this.dir, path), join(this.real, path));
    }
  }

  private mirror(folder: string, hidden: string[]): void {
    mkdirSync(join(this.dir, folder));
    for (const name of namesIn(join(this.real, folder))) {
      const path = join(folder, name);
      if (hidden.includes(path)) continue;
      if (hidden.some((one) => one.startsWith(`${path}/`))) this.mirror(path, hidden);
      else {
        symlinkSync(join(this.real, path), join(this.dir, path));
        if (folder) this.linked.push(path);
      }
    }
  }
}

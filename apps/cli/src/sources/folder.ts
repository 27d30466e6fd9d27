import { constants, lstatSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isJunk, type TreeEntry } from '#libs/skill-format';

export interface Walk {
  entries: TreeEntry[];
  /** What could not be listed or examined. Each is also an entry, whose `read` fails. */
  unreadable: { path: string; error: Error }[];
}

// A file may be swapped for a link or a pipe between the walk and the read.
export const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Everything below a folder but its junk. Links are reported, never followed. */
export async function walkFolder(root: string): Promise<Walk> {
  const walk: Walk = { entries: [], unreadable: [] };

  async function visit(path: string): Promise<void> {
    const absolute = join(root, path);
    const stats = lstatSync(absolute);
    if (stats.isDirectory()) return visitChildren(`${path}/`);
    if (stats.isFile()) {
      const read = () => readFile(absolute, { flag: READ_FLAGS });
      walk.entries.push({ path, kind: 'file', size: stats.size, executable: !!(stats.mode & 0o100), read });
    } else {
      walk.entries.push({ path, kind: stats.isSymbolicLink() ? 'symlink' : 'special' });
    }
  }

  async function visitChildren(prefix: string): Promise<void> {
    for (const name of await readdir(join(root, prefix))) {
      if (isJunk(name)) continue;
      const path = prefix + name;
      await visit(path).catch((cause: unknown) => {
        const error = cause as Error;
        walk.unreadable.push({ path, error });
        // Thus a skill is refused whole rather than installed without this part.
        walk.entries.push({
          path,
          kind: 'file',
          size: 0,
          executable: false,
          read: () => Promise.reject(error),
        });
      });
    }
  }

  await visitChildren('');
  return walk;
}

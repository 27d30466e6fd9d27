import { getOrInsert } from '#libs/shared/kernel';
import type { StreamedFile } from '#libs/library/skills';
import { folderEntry, ObjectWriter, type TreeEntry, type WrittenObjects } from './objects.js';
import { isSafeName, nameSource, safeName } from './safe-names.js';

const RENAMED_NOTE = 'SKILLHIVE-RENAMED.txt';

/** A folder whose objects are written elsewhere. */
export interface Subtree {
  path: string;
  tree: string;
}

type Leaf = StreamedFile | Subtree | { path: string; text: string };
type Folder = Map<string, Folder | Leaf>;

export interface SkillTree extends WrittenObjects {
  id: string;
}

function nest(files: Leaf[]): Folder {
  const root: Folder = new Map();
  for (const file of files) {
    const steps = file.path.split('/');
    const name = steps.pop() ?? '';
    let folder = root;
    for (const step of steps) folder = getOrInsert(folder, step, () => new Map()) as Folder;
    folder.set(name, file);
  }
  return root;
}

/** Writes a skill's or a plugin's folder. What git would refuse or obey gets another name, and a note in the folder says so. */
export async function writeSkillTree(files: Leaf[], options = { hasListings: false }): Promise<SkillTree> {
  const writer = new ObjectWriter(options);
  const renames: string[] = [];

  async function entriesOf(folder: Folder, path: string): Promise<TreeEntry[]> {
    const freeName = nameSource(folder.keys());
    const entries: TreeEntry[] = [];
    for (const [written, child] of folder) {
      const name = isSafeName(written) ? written : freeName(safeName(written));
      if (name !== written) renames.push(`${path}${written} -> ${path}${name}\n`);
      if (child instanceof Map)
        entries.push(await writer.folder(name, await entriesOf(child, `${path}${name}/`)));
      else if ('tree' in child) entries.push(folderEntry(name, child.tree));
      else if ('text' in child) entries.push(await writer.text(name, child.text));
      else entries.push(await writer.file(name, child));
    }
    return entries;
  }

  const entries = await entriesOf(nest(files), '');
  if (renames.length > 0) {
    const note = `git would refuse or obey these names, so this copy uses others. The content is the same.\n\n${renames.join('')}`;
    entries.push(await writer.text(nameSource(entries.map(({ name }) => name))(RENAMED_NOTE), note));
  }
  return { id: await writer.tree(entries), ...writer.written };
}

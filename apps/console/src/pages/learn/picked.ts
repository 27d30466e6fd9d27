import { MOST_FILES, type PickedFile } from '../../files/picked-files.js';
import { formatNumber } from '../../ui/format.js';

/** A file or a folder from the user's disk. */
export interface Picked {
  type: 'file' | 'folder';
  name: string;
  members: PickedFile[];
}

const isInGit = (path: string) => path.split('/').slice(0, -1).includes('.git');

/** One for each name at the top of the files' paths. */
export function grouped(files: PickedFile[]): Picked[] {
  const members = files.filter(({ path }) => !isInGit(path));
  if (members.length > MOST_FILES) {
    throw new Error(`That is more than ${formatNumber(MOST_FILES)} files. Choose a smaller folder.`);
  }
  const byName = new Map<string, Picked>();
  for (const member of members) {
    const [name = '', below] = member.path.split('/');
    const picked = byName.get(name) ?? { type: below ? 'folder' : 'file', name, members: [] };
    picked.members.push(member);
    byName.set(name, picked);
  }
  return [...byName.values()];
}

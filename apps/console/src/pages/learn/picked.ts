interface Member {
  path: string;
  file: File;
}

/** A file or a folder from the user's disk. */
export interface Picked {
  type: 'file' | 'folder';
  name: string;
  members: Member[];
}

const isInGit = (path: string) => path.split('/').slice(0, -1).includes('.git');

function grouped(members: Member[]): Picked[] {
  const byName = new Map<string, Picked>();
  for (const member of members.filter(({ path }) => !isInGit(path))) {
    const [name = '', below] = member.path.split('/');
    const picked = byName.get(name) ?? { type: below ? 'folder' : 'file', name, members: [] };
    picked.members.push(member);
    byName.set(name, picked);
  }
  return [...byName.values()];
}

export const fromChooser = (files: FileList | null): Picked[] =>
  grouped(Array.from(files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file })));

async function membersOf(entry: FileSystemEntry): Promise<Member[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const batches: Member[][] = [];
  // A reader gives a folder's entries in batches, and then an empty one.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return batches.flat();
    batches.push(...(await Promise.all(entries.map(membersOf))));
  }
}

export async function fromDrop({ items, files }: DataTransfer): Promise<Picked[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return fromChooser(files);
  return grouped((await Promise.all(entries.map(membersOf))).flat());
}

export const sizeOf = ({ members }: Picked): number => members.reduce((sum, { file }) => sum + file.size, 0);

export interface PickedFile {
  path: string;
  file: Blob;
}

/** The server takes no more in one upload. */
export const MOST_FILES = 50_000;

export const sizeOf = (files: PickedFile[]): number => files.reduce((sum, { file }) => sum + file.size, 0);

async function collect(entries: FileSystemEntry[], found: PickedFile[]): Promise<void> {
  for (const entry of entries) {
    if (found.length > MOST_FILES) return;
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      found.push({ path: entry.fullPath.slice(1), file });
    } else if (entry.name !== '.git') {
      // A reader gives a folder's entries in batches, and then an empty one.
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () =>
        new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await next(); batch.length > 0; batch = await next()) await collect(batch, found);
    }
  }
}

export const chosenFiles = (files: FileList | null): PickedFile[] =>
  Array.from(files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));

/** It stops once there are more files than the server takes. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<PickedFile[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosenFiles(files);
  const found: PickedFile[] = [];
  await collect(entries, found);
  return found;
}

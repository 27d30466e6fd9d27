import { BLUEPRINT_LIMITS, BLUEPRINT_MANIFEST, type UploadedFile } from '#libs/contracts';
import { readUpload } from '../../files/upload.js';
import { formatBytes } from '../../ui/format.js';

/** A picked folder as an upload, under the folder's name. It refuses only what is not worth reading. */
export async function readBundle(picked: File[]): Promise<{ id: string; files: UploadedFile[] }> {
  const entries = picked
    .map((file) => {
      const [folder = '', ...segments] = file.webkitRelativePath.split('/');
      return { file, folder, path: segments.join('/') };
    })
    .filter(({ path }) => !path.startsWith('.git/'));
  const manifest = entries.find(({ path }) => path === BLUEPRINT_MANIFEST);
  if (!manifest) throw new Error(`The folder has no ${BLUEPRINT_MANIFEST}. Choose the one that does.`);
  if (entries.reduce((sum, { file }) => sum + file.size, 0) > BLUEPRINT_LIMITS.totalBytes) {
    throw new Error(
      `The folder holds more than ${formatBytes(BLUEPRINT_LIMITS.totalBytes)}. Remove some files.`,
    );
  }
  const files = await Promise.all(entries.map(({ path, file }) => readUpload(path, file)));
  return { id: manifest.folder, files };
}

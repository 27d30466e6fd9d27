import type { FoldersClient } from '#libs/shared/client';
import type { ServedFolder } from '#libs/shared/contracts';
import type { Bundle } from '#libs/formats/skill-format';
import { download, type Download } from './downloads.js';

const MAX_BYTES = 128 << 20;

const idOf = ({ name, digest, rendition }: ServedFolder) => [name, digest, rendition].join(' ');

/** Lets the folders that are synced together share their downloads. What does not fit is downloaded again. */
export class DownloadCache {
  private readonly files = new Map<string, Bundle['files']>();

  constructor(private room = MAX_BYTES) {}

  async *download(
    folders: FoldersClient,
    skills: readonly ServedFolder[],
    signal?: AbortSignal,
  ): AsyncGenerator<Download> {
    const missing: ServedFolder[] = [];
    for (const served of skills) {
      const files = this.files.get(idOf(served));
      if (files) yield { served, files };
      else missing.push(served);
    }
    for await (const arrived of download(folders, missing, { form: 'delivered', signal })) {
      if ('files' in arrived) this.add(arrived.served, arrived.files);
      yield arrived;
    }
  }

  private add(served: ServedFolder, files: Bundle['files']): void {
    const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (size > this.room) return;
    this.room -= size;
    this.files.set(idOf(served), files);
  }
}

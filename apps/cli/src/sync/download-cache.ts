import type { ServedFolder } from '#libs/shared/contracts';
import type { BundleFile } from '#libs/formats/skill-format';

const MAX_BYTES = 128 << 20;

const idOf = ({ name, digest, rendition }: ServedFolder) => [name, digest, rendition].join(' ');

/** Lets the folders that are synced together share their downloads. What does not fit is downloaded again. */
export class DownloadCache {
  private readonly files = new Map<string, BundleFile[]>();
  private bytes = 0;

  get(served: ServedFolder): BundleFile[] | undefined {
    return this.files.get(idOf(served));
  }

  add(served: ServedFolder, files: BundleFile[]): void {
    const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (this.bytes + size > MAX_BYTES) return;
    this.bytes += size;
    this.files.set(idOf(served), files);
  }
}

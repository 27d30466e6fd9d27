import { readFile } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { CLIENT_FILE, type ClientRelease } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import { packagePath, VERSION } from '#libs/infra/platform';

export const CLIENT_PATH = `client/${CLIENT_FILE}`;

/** The one-file client that was built with this server. */
@Injectable()
export class ClientFile {
  private loaded?: { bytes: Buffer; release: ClientRelease };

  async release(): Promise<ClientRelease> {
    return (await this.load()).release;
  }

  async bytes(): Promise<Buffer> {
    return (await this.load()).bytes;
  }

  private async load() {
    if (this.loaded) return this.loaded;
    const bytes = await readFile(packagePath(`dist/${CLIENT_PATH}`));
    const release = { version: VERSION, path: `/${CLIENT_PATH}`, sha256: sha256(bytes), bytes: bytes.length };
    return (this.loaded = { bytes, release });
  }
}

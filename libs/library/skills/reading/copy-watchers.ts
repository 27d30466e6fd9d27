import { Injectable } from '@nestjs/common';
import { ExtensionPoint } from '#libs/infra/platform';
import type { ExactVersion } from '#libs/shared/contracts';
import type { Caller } from '#libs/tenancy/orgs';

export interface CopyWatcher {
  /** Comes before the files are sent, and must not fail the download. */
  noteCopies(caller: Caller, versions: readonly ExactVersion[]): Promise<void>;
}

/** Told of the downloads that put files on a disk. */
@Injectable()
export class CopyWatchers extends ExtensionPoint<CopyWatcher> {}

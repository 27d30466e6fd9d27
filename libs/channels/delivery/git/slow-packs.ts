import { Injectable } from '@nestjs/common';
import { Heads } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import { Refusal } from '#libs/shared/kernel';
import { Authenticator, type Caller } from '#libs/tenancy/orgs';
import { DigestIndex, type Skill } from '#libs/library/skills';
import { isPassing } from '../passing-failure.js';

const RECHECK_MS = 1000;

/** A slow pack outlasts what it was granted on. It cannot leave a skill out, so it is broken off, and git keeps none of it. */
@Injectable()
export class SlowPacks {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly heads: Heads,
    private readonly digests: DigestIndex,
    private readonly clock: Clock,
  ) {}

  /** The same chunks, until the caller's key ends or one of these versions is recalled. */
  async *watched(
    caller: Caller,
    versions: readonly Skill[],
    pack: AsyncIterable<Buffer>,
  ): AsyncGenerator<Buffer> {
    let checkedAt = this.clock.now().getTime();
    for await (const chunk of pack) {
      if (this.clock.now().getTime() - checkedAt >= RECHECK_MS) {
        await this.confirm(caller, versions).catch(ignoreIfPassing);
        checkedAt = this.clock.now().getTime();
      }
      yield chunk;
    }
  }

  private async confirm(caller: Caller, versions: readonly Skill[]): Promise<void> {
    const head = (await this.authenticator.confirmStanding(caller)) ?? (await this.heads.latest(caller.head));
    if (head.position === caller.head.position) return;
    const { byDigest } = await this.digests.at(head);
    const recalled = versions.find(({ revision }) => byDigest.get(revision.digest)?.recall);
    if (recalled) throw new Refusal('conflict', `${recalled.key} was recalled during this fetch.`);
  }
}

/** The pack was granted and is on record, so a database that is away or busy does not end it. */
function ignoreIfPassing(error: unknown): void {
  if (!isPassing(error)) throw error;
}

import { EventLog, EventStore, idOf } from '#libs/infra/event-store';
import { Extends } from '#libs/infra/platform';
import { ErasureSteps, standsFor, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import { Keys, type Caller } from '#libs/tenancy/orgs';
import { conversationAggregate } from './aggregates.js';
import { eraseComment } from './comment-commands.js';
import { commentsIn } from './domain/conversation.js';

/** Erases the comments of a member, or of the keys that stand for a person or an agent. */
@Extends(ErasureSteps)
export class CommentErasure {
  constructor(
    private readonly store: EventStore,
    private readonly log: EventLog,
    private readonly keys: Keys,
  ) {}

  async erase({ orgId, actor, head }: Caller, subject: ErasureSubject): Promise<Erased> {
    const isTheirs = standsFor(subject, await this.keys.actorsAt(head));

    const ids = new Set<string>();
    for await (const posted of this.log.matching(orgId, {
      types: ['CommentPosted'],
      upTo: Number.MAX_SAFE_INTEGER,
    }))
      if (isTheirs(posted)) ids.add(idOf(posted.stream));
    for (const id of ids) {
      await this.store.execute({ orgId, actor }, id, async (changes) => {
        for (const comment of commentsIn(await changes.read(conversationAggregate, id)))
          if (!comment.isErased && isTheirs(comment)) await eraseComment(changes, comment);
      });
    }
    return {};
  }
}

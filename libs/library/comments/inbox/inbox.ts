import { Injectable } from '@nestjs/common';
import type { ExactVersion, HoldReason, InboxPage, InboxQuery, Policy } from '#libs/shared/contracts';
import { pageOf } from '#libs/infra/platform';
import { byText } from '#libs/shared/kernel';
import {
  flaggedIn,
  holdReasonsOf,
  ReadRights,
  reviewScopes,
  skillStreamId,
  type ReadAccess,
  type Revision,
} from '#libs/library/skills';
import { Keys, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { reasonFor, type Standpoint } from '../domain/inbox.js';
import { nameOf, toAuthored } from '../items.js';
import { isAmong } from '../rights.js';
import { Assignments } from './assignments.js';
import { Discussions } from './discussions.js';
import { Submissions, type Submission } from './submissions.js';

interface Waiting extends ExactVersion {
  revision: Revision;
  heldFor: HoldReason[];
  isFlagged: boolean;
}

const orderOf = (item: Waiting & { submission: Submission }) =>
  `${item.submission.at} ${skillStreamId(item.scope, item.key)} ${item.version}`;

function waitingIn(caller: Caller, { snapshot, sees }: ReadAccess): Waiting[] {
  return snapshot.withPluginsIn(reviewScopes(caller) ?? snapshot.scopes()).flatMap((entry) => {
    const { key, scope, held } = entry;
    return [held, ...flaggedIn(entry)].flatMap((revision) => {
      if (!revision || !sees(entry)) return [];
      const { version, digest } = revision;
      const isFlagged = revision !== held;
      return {
        key,
        scope,
        version,
        digest,
        revision,
        isFlagged,
        heldFor: holdReasonsOf(revision, isFlagged),
      };
    });
  });
}

/** The pass of an agent, of a proposer or, under `fourEyes`, of any author cannot release a version. */
function evalsFrom({ heldFor }: Waiting, policy: Policy, isByAgent: boolean): Standpoint['evalsFrom'] {
  if (!policy.requireEvals || !heldFor.includes('evals')) return undefined;
  const isUnable = isByAgent || heldFor.includes('agent_write') || heldFor.includes('proposal');
  return policy.fourEyes || isUnable ? 'others' : 'author';
}

/** What waits for the caller, oldest first. It comes from the catalog, so an answer clears its item at once. */
@Injectable()
export class Inbox {
  constructor(
    private readonly rights: ReadRights,
    private readonly submissions: Submissions,
    private readonly assignments: Assignments,
    private readonly discussions: Discussions,
    private readonly keys: Keys,
    private readonly settings: OrgSettings,
  ) {}

  async list(caller: Caller, query: InboxQuery): Promise<InboxPage> {
    const { head } = caller;
    const access = await this.rights.of(caller);
    const readable = (await this.submissions.join(head, waitingIn(caller, access))).filter(
      (item) =>
        access.may('history.read', item) ||
        isAmong(caller, [item.submission.actor, ...item.submission.authors]),
    );
    const [assigned, discussions, actorOf, { policy }] = await Promise.all([
      this.assignments.fallingTo(caller, access, readable),
      this.discussions.of(head, readable),
      this.keys.actorsAt(head),
      this.settings.read(head),
    ]);

    const wanted = readable
      .map((item) => {
        const discussion = discussions.get(item) ?? undefined;
        // What was said while a flagged version was first held has been settled by its approval.
        const open = item.isFlagged ? undefined : discussion;
        const standpoint = {
          isAuthor: isAmong(caller, item.submission.authors),
          isReviewer: assigned.has(item),
          evalsFrom: evalsFrom(item, policy, actorOf(item.submission.actor)?.role === 'agent'),
        };
        return { ...item, discussion, request: open?.changesRequested, reason: reasonFor(standpoint, open) };
      })
      .filter(({ reason }) => !!query.all || reason)
      .sort(byText(orderOf));
    const { items, nextCursor } = pageOf(wanted, query, orderOf);
    return {
      items: items.map(({ submission, discussion, request, revision, isFlagged, ...item }) => ({
        ...item,
        team: access.ownerOf(item)?.team ?? null,
        submitted: toAuthored(submission, actorOf),
        authorNames: submission.authors.map((author) => nameOf(author, actorOf)),
        changesRequested: request ? toAuthored(request, actorOf) : null,
        comments: discussion?.comments ?? 0,
        lastComment: discussion ? toAuthored(discussion.last, actorOf) : null,
      })),
      nextCursor,
      total: wanted.length,
    };
  }
}

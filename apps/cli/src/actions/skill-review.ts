import { allPages, scopeQueryOf, type OrgClient } from '#libs/shared/client';
import type { Regression, ReviewPage } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import { Failure } from '../failure.js';
import { poll } from '../poll.js';
import type { Session } from '../session.js';
import { queueView, regressionView, requestView } from '../views/reviews.js';
import { actorNamer } from './actor-names.js';
import { readTimeline } from './comments.js';
import { pick, reviewOf, type Held } from './held-versions.js';
import { listHeld } from './skill-catalog.js';

const QUEUE_PATIENCE_MS = 10_000;

const identity = ({ scope, key, version, digest }: Held) => `${scope} ${key} ${version} ${digest}`;

/** The queue lags a little, so this waits for it to show what the catalog holds, for one key or all. */
async function currentQueue({ terminal }: Session, org: OrgClient, key?: string): Promise<ReviewPage> {
  const identities = (items: Held[]) => items.filter((item) => !key || item.key === key).map(identity);
  const compare = async () => {
    const [queue, held] = await Promise.all([
      allPages((page) => org.skills.listReviews(page)),
      listHeld(org),
    ]);
    const [queued, wanted] = [new Set(identities(queue.items)), new Set(identities(held))];
    if (![...wanted].every((item) => queued.has(item))) return undefined;
    // The queue also has one's own proposals to skills that the catalog does not list for them.
    for (const item of queue.items.filter(
      (each) => queued.has(identity(each)) && !wanted.has(identity(each)),
    ))
      if (!item.allowed.includes('propose') || !(await reviewOf(org, item)).waits) return undefined;
    return queue;
  };
  const queue = await terminal.progress('Waiting for the review queue', null, () =>
    poll(QUEUE_PATIENCE_MS, compare),
  );
  if (queue) return queue;
  throw new Failure(
    'queue_behind',
    'The review queue is behind the log; check that a worker runs and reaches Redis. Meanwhile, ' +
      '"skillhive skill list --state pending" shows what is held, and "skill approve" works.',
  );
}

/** Shows what changed since the version that did better. */
async function showRegression({ terminal }: Session, org: OrgClient, regression: Regression): Promise<void> {
  const { key, scope, version, rollbackTo } = regression;
  const { skills } = org.in(scopeQueryOf(scope));
  const diff = rollbackTo === null ? null : await skills.diff(key, { from: rollbackTo, to: version });
  terminal.result({ ...regression, diff }, regressionView);
}

export const skillReview: Action<'skill review'> = async (session, { key }) => {
  const org = await session.org();
  const queue = await currentQueue(session, org, key);
  if (key === undefined) {
    session.terminal.result(queue, queueView);
    return;
  }
  const hasKey = (item: { key: string }) => item.key === key;
  const [alerts, rollouts] = [queue.alerts.filter(hasKey), queue.rollouts.filter(hasKey)];
  const evalRegressions = queue.evalRegressions.filter(hasKey);
  if (
    alerts.length + rollouts.length + evalRegressions.length > 0 &&
    ![...queue.items, ...queue.regressions].some(hasKey)
  ) {
    session.terminal.result(
      { ...queue, items: [], regressions: [], evalRegressions, alerts, rollouts },
      queueView,
    );
    return;
  }
  for (const { message } of [...alerts, ...evalRegressions]) session.terminal.warn(message);
  if (!queue.items.some(hasKey) && queue.regressions.some(hasKey))
    return showRegression(session, org, pick(queue.regressions, key));
  const request = pick(queue.items, key);
  const { files, ...detail } = await reviewOf(org, request);
  // A flagged version's files are shown whole, so it stands on both sides.
  const base = detail.kind === 'flagged' ? detail : detail.base?.purged ? null : detail.base;
  const diff = {
    key,
    from: base?.version ?? null,
    fromScope: base?.scope ?? null,
    to: detail.version,
    files,
  };
  const nameOf = await actorNamer(org, [request.submittedBy]);
  const timeline = await readTimeline(org.in(scopeQueryOf(request.scope)), key, request.version);
  const comments = timeline.items.filter(({ kind }) => kind === 'comment');
  session.terminal.json({ ...request, ...detail, diff, comments });
  session.terminal.show(
    { ...request, ...detail, files, diff, comments, submittedBy: nameOf(request.submittedBy) },
    requestView,
  );
};

import { allPages, scopeQueryOf, type OrgClient } from '#libs/shared/client';
import {
  pluginKey,
  type Approval,
  type Problem,
  type Regression,
  type ReviewPage,
  type SkillItem,
  type SkillReceipt,
} from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import type { Action, InputOf } from '../commands/action.js';
import { concernsOneRequest, Failure, toProblem, UsageError } from '../failure.js';
import { poll } from '../poll.js';
import type { Session } from '../session.js';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import {
  heldLines,
  leftOutLines,
  queueView,
  regressionView,
  rejectionLines,
  requestView,
} from '../views/reviews.js';
import { rolloutNoteLines } from '../views/rollouts.js';
import { commandLine, count, inScope, shortDigest } from '../views/words.js';
import { actorNamer } from './actor-names.js';
import { readTimeline } from './comments.js';
import { rolloutWishOf } from './rollout-wish.js';
import { listHeld } from './skill-catalog.js';

type Verb = 'approve' | 'reject';
type Held = Pick<SkillItem, 'key' | 'scope' | 'version' | 'digest'>;
type DecisionInput = Omit<InputOf<'skill reject'>, 'yes'> & { yes?: boolean } & Pick<
    Approval,
    'rollout' | 'overrideEvals'
  >;

const DONE = { approve: 'Approved', reject: 'Rejected' } as const;
const QUEUE_PATIENCE_MS = 10_000;

const identity = ({ scope, key, version, digest }: Held) => `${scope} ${key} ${version} ${digest}`;

const reviewOf = (org: OrgClient, { key, version, scope }: Held) =>
  org.in(scopeQueryOf(scope)).skills.getReview(key, { version, scope });

/** The org's own version comes first; another scope's is meant only if it is the only one. */
function pick<Item extends Held>(items: Item[], key: string): Item {
  const matches = items.filter((item) => item.key === key);
  const item = matches.length === 1 ? matches[0] : matches.find(({ scope }) => scope === 'global');
  if (item) return item;
  if (matches.length === 0) {
    const isPlugin = items.some((other) => other.key === pluginKey(key));
    throw new Failure(
      'not_found',
      isPlugin
        ? `No skill ${quote(key)} is held, but a plugin is. Name it as ${pluginKey(key)}.`
        : `No version of ${quote(key)} is held. "skillhive skill review" lists those that are.`,
    );
  }
  const scopes = matches.map(({ scope }) => scope).join(' and ');
  throw new Failure('ambiguous', `${quote(key)} is held in ${scopes}. Choose with --project or --profile.`);
}

/** Only the queue has one's own proposal to another team. Given that, the server says who decides on it. */
async function findHeld(org: OrgClient, held: Held[], key: string): Promise<Held> {
  if (held.some((item) => item.key === key)) return pick(held, key);
  const { items } = await allPages((page) => org.skills.listReviews(page));
  return pick(
    [...held, ...items.filter(({ allowed }) => allowed.includes('propose') && !allowed.includes('approve'))],
    key,
  );
}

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

function decidedLines(verb: Verb, receipt: SkillReceipt, style: Style): string[] {
  const { key, version, scope, digest, state, rollout } = receipt;
  const name = `${style.bold(key)}${version === null ? '' : ` v${version}`}${inScope(scope)}`;
  const aside = verb === 'approve' && state !== 'active' ? `; the skill is ${state}` : '';
  return [
    `${DONE[verb]} ${name}${digest ? style.dim(` (${shortDigest(digest)})`) : ''}${aside}.`,
    ...indent(rolloutNoteLines(rollout, style)),
  ];
}

/** Decides on exactly the digest whose findings it shows. */
async function decideOn(
  session: Session,
  org: OrgClient,
  verb: Verb,
  held: Held,
  { reason, all, rollout, overrideEvals }: DecisionInput,
) {
  const { key, version, digest, scope } = held;
  const { skills } = org.in(scopeQueryOf(scope));
  const review = await reviewOf(org, held);
  if (verb === 'approve' && review.heldFor.includes('after_recall')) {
    throw new Failure(
      'needs_review',
      `Version ${version} follows a recall, so it is approved only by its digest. ` +
        `"${commandLine(`skill review ${key}`, scope)}" shows what it keeps of the recalled one, and the command.`,
    );
  }
  if (verb === 'approve' && all && review.rejections.length > 0) {
    throw new Failure(
      'needs_review',
      `A reviewer rejected the files of version ${version} before, so --all leaves it. ` +
        `"${commandLine(`skill review ${key}`, scope)}" shows why, and the command that approves it.`,
    );
  }
  if (verb === 'approve' && all && review.heldFor.includes('weaker_evals')) {
    throw new Failure(
      'needs_review',
      `The evals of version ${version} ask less than before, so --all leaves it. ` +
        `"${commandLine(`skill review ${key}`, scope)}" shows how, and the command that approves it.`,
    );
  }
  const receipt = await skills[verb](key, { digest, reason, rollout, overrideEvals });
  session.terminal.show({ receipt, review }, (shown, style) => [
    ...decidedLines(verb, shown.receipt, style),
    ...heldLines(shown.review, style),
    ...indent(rejectionLines(shown.review.rejections, style)),
    ...indent(verb === 'approve' ? leftOutLines(shown.review) : []),
  ]);
  return receipt;
}

/** Leaves out what another team decides. An unowned skill stays in, so that a missing permission is told. */
async function ownAmong(org: OrgClient, held: SkillItem[]): Promise<SkillItem[]> {
  const own: SkillItem[] = [];
  for (const item of held)
    if (!item.owner || (await reviewOf(org, item)).allowed.includes('approve')) own.push(item);
  return own;
}

async function decideOnMany(session: Session, org: OrgClient, verb: Verb, input: DecisionInput) {
  const { terminal } = session;
  const held = await listHeld(org);
  const own = input.all ? await ownAmong(org, held) : held;
  if (own.length < held.length)
    terminal.note(`Left ${count(held.length - own.length, 'version')} to the owning teams.`);
  const targets = input.all
    ? own.map((item) => ({ key: item.key, find: () => Promise.resolve<Held>(item) }))
    : [...new Set(input.keys)].map((key) => ({ key, find: () => findHeld(org, held, key) }));
  if (verb === 'reject' && targets.length > 0) {
    await terminal.confirm(`Discard ${count(targets.length, 'held version')}?`, input.yes);
  }

  const items: SkillReceipt[] = [];
  const failed: { key: string; problem: Problem }[] = [];
  await terminal.progress('Deciding', targets.length, async (advance) => {
    for (const { key, find } of targets) {
      try {
        items.push(await decideOn(session, org, verb, await find(), input));
      } catch (error) {
        if (!(error instanceof Failure || concernsOneRequest(error))) throw error;
        failed.push({ key, problem: toProblem(error) });
        terminal.error(`${key}: ${error.message}`);
      }
      advance();
    }
  });
  if (failed.length > 0) session.exitCode = 1;
  terminal.result({ items, failed }, (_, style) => {
    if (targets.length === 0)
      return [held.length > 0 ? 'Nothing waits for you.' : 'Nothing waits for review.'];
    const failures = failed.length > 0 ? `; ${style.red(`${failed.length} failed`)}` : '';
    return ['', `${DONE[verb]} ${count(items.length, 'version')}${failures}.`];
  });
}

async function decide(verb: Verb, session: Session, input: DecisionInput): Promise<void> {
  const { keys, all = false, digest, reason, rollout, overrideEvals } = input;
  const [key] = keys;
  if (all === (key !== undefined)) throw new UsageError(`Either name the skills to ${verb} or give --all.`);
  if (digest && keys.length > 1) throw new UsageError('--digest names the version of one skill.');
  if (overrideEvals && (all || !reason))
    throw new UsageError('--override-evals takes the skills by name, and --reason.');

  const org = await session.org();
  if (key === undefined || keys.length > 1) return decideOnMany(session, org, verb, input);
  if (verb === 'reject')
    await session.terminal.confirm(`Discard the held version of ${quote(key)}?`, input.yes);
  if (digest) {
    const receipt = await org.skills[verb](key, { digest, reason, rollout, overrideEvals });
    session.terminal.result(receipt, (shown, style) => decidedLines(verb, shown, style));
  } else {
    const held = await findHeld(org, await listHeld(org), key);
    session.terminal.json(await decideOn(session, org, verb, held, input));
  }
}

export const skillApprove: Action<'skill approve'> = (session, input) =>
  decide('approve', session, { ...input, rollout: rolloutWishOf(input) });
export const skillReject: Action<'skill reject'> = (session, input) => decide('reject', session, input);

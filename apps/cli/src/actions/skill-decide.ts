import {
  allPages,
  scopeQueryOf,
  type ApiError,
  type OrgClient,
  type SkillsClient,
} from '#libs/shared/client';
import {
  MAX_BATCH_ITEMS,
  type Approval,
  type Batch,
  type Problem,
  type ReviewSummary,
  type SkillReceipt,
} from '#libs/shared/contracts';
import { chunks, groupBy, quote } from '#libs/shared/kernel';
import { sendInBatches, type Answered } from '../batches.js';
import type { Action, InputOf } from '../commands/action.js';
import { concernsOneRequest, Failure, toProblem, UsageError } from '../failure.js';
import type { Session } from '../session.js';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { heldLines, leftOutLines, rejectionLines } from '../views/reviews.js';
import { rolloutNoteLines } from '../views/rollouts.js';
import { commandLine, count, inScope, shortDigest } from '../views/words.js';
import { pick, reviewOf, type Held } from './held-versions.js';
import { rolloutWishOf } from './rollout-wish.js';
import { listHeld } from './skill-catalog.js';

type Verb = 'approve' | 'reject';
type DecisionInput = Omit<InputOf<'skill reject'>, 'yes'> & { yes?: boolean } & Pick<
    Approval,
    'rollout' | 'overrideEvals'
  >;

const DONE = { approve: 'Approved', reject: 'Rejected' } as const;

/** Only the queue has one's own proposal to another team. Given that, the server says who decides on it. */
async function findHeld(org: OrgClient, held: Held[], key: string): Promise<Held> {
  if (held.some((item) => item.key === key)) return pick(held, key);
  const { items } = await allPages((page) => org.skills.listReviews(page));
  return pick(
    [...held, ...items.filter(({ allowed }) => allowed.includes('propose') && !allowed.includes('approve'))],
    key,
  );
}

function decidedLines(verb: Verb, receipt: SkillReceipt, style: Style): string[] {
  const { key, version, scope, digest, state, rollout } = receipt;
  const name = `${style.bold(key)}${version === null ? '' : ` v${version}`}${inScope(scope)}`;
  const aside = verb === 'approve' && state !== 'active' ? `; the skill is ${state}` : '';
  return [
    `${DONE[verb]} ${name}${digest ? style.dim(` (${shortDigest(digest)})`) : ''}${aside}.`,
    ...indent(rolloutNoteLines(rollout, style)),
  ];
}

/** Why an approval must name this version, or its digest. */
function needOfReview(
  { key, version, scope, heldFor, rejections }: ReviewSummary,
  all = false,
): Failure | undefined {
  const command = `"${commandLine(`skill review ${key}`, scope)}"`;
  const failure = (why: string, shown: string) =>
    new Failure('needs_review', `${why} ${command} shows ${shown}.`);
  if (heldFor.includes('after_recall')) {
    return failure(
      `Version ${version} follows a recall, so it is approved only by its digest.`,
      'what it keeps of the recalled one, and the command',
    );
  }
  if (all && rejections.length > 0) {
    return failure(
      `A reviewer rejected the files of version ${version} before, so --all leaves it.`,
      'why, and the command that approves it',
    );
  }
  if (!all || !heldFor.includes('weaker_evals')) return undefined;
  return failure(
    `The evals of version ${version} ask less than before, so --all leaves it.`,
    'how, and the command that approves it',
  );
}

function showDecided({ terminal }: Session, verb: Verb, receipt: SkillReceipt, review: ReviewSummary): void {
  terminal.show({ receipt, review }, (shown, style) => [
    ...decidedLines(verb, shown.receipt, style),
    ...heldLines(shown.review, style),
    ...indent(rejectionLines(shown.review.rejections, style)),
    ...indent(verb === 'approve' ? leftOutLines(shown.review) : []),
  ]);
}

/** Decides on exactly the digest whose findings it shows. */
async function decideOn(session: Session, org: OrgClient, verb: Verb, held: Held, input: DecisionInput) {
  const { reason, rollout, overrideEvals } = input;
  const review = await reviewOf(org, held);
  const need = verb === 'approve' && needOfReview(review);
  if (need) throw need;
  const { skills } = org.in(scopeQueryOf(held.scope));
  const receipt = await skills[verb](held.key, { digest: held.digest, reason, rollout, overrideEvals });
  showDecided(session, verb, receipt, review);
  return receipt;
}

/** A batch is for one scope. */
async function sendByScope<Item extends Held, Result>(
  org: OrgClient,
  items: Item[],
  send: (skills: SkillsClient, some: Item[], scope: string) => Promise<Batch<Result>>,
): Promise<Map<Item, Result | ApiError>> {
  const answered: Answered<Item, Result> = [];
  for (const [scope, own] of groupBy(items, (item) => item.scope)) {
    const { skills } = org.in(scopeQueryOf(scope));
    for (const each of await sendInBatches(own, (some) => send(skills, some, scope))) answered.push(each);
  }
  return new Map(answered);
}

/** A version that is to be decided, or why it cannot be. */
interface Target {
  key: string;
  review: ReviewSummary | Error;
}

/** With --all it leaves out what another team decides. An unowned skill stays in, so that a missing permission is told. */
async function targetsOf(org: OrgClient, held: Held[], { all, keys }: DecisionInput): Promise<Target[]> {
  const found: [key: string, Held | Error][] = all ? held.map((item) => [item.key, item]) : [];
  for (const key of new Set(keys)) found.push([key, await findHeld(org, held, key).catch(failureOfOne)]);
  const reviews = await sendByScope(
    org,
    found.flatMap(([, item]) => (item instanceof Error ? [] : item)),
    (skills, some, scope) =>
      skills.getReviews({ scope, items: some.map(({ key, version }) => ({ key, version })) }),
  );
  return found
    .map(([key, item]) => ({
      key,
      review: item instanceof Error ? item : (reviews.get(item) as Target['review']),
    }))
    .filter(
      ({ review }) => !all || review instanceof Error || !review.owner || review.allowed.includes('approve'),
    );
}

function failureOfOne(error: unknown): Error {
  if (error instanceof Failure || concernsOneRequest(error)) return error;
  throw error;
}

/** Gives the receipt of each, or why it has none. */
async function decideOnSome(org: OrgClient, verb: Verb, reviews: ReviewSummary[], input: DecisionInput) {
  const { reason, rollout, overrideEvals, all } = input;
  const results = new Map<ReviewSummary, SkillReceipt | Error>();
  for (const review of verb === 'approve' ? reviews : []) {
    const need = needOfReview(review, all);
    if (need) results.set(review, need);
  }
  const decided = await sendByScope(
    org,
    reviews.filter((review) => !results.has(review)),
    (skills, some) =>
      skills[`${verb}Many`]({
        items: some.map(({ key, digest }) => ({ key, digest, reason, rollout, overrideEvals })),
      }),
  );
  return new Map([...results, ...decided]);
}

async function decideOnMany(session: Session, org: OrgClient, verb: Verb, input: DecisionInput) {
  const { terminal } = session;
  const held = await listHeld(org);
  const targets = await targetsOf(org, held, input);
  if (input.all && targets.length < held.length)
    terminal.note(`Left ${count(held.length - targets.length, 'version')} to the owning teams.`);
  if (verb === 'reject' && targets.length > 0) {
    await terminal.confirm(`Discard ${count(targets.length, 'held version')}?`, input.yes);
  }

  const items: SkillReceipt[] = [];
  const failed: { key: string; problem: Problem }[] = [];
  const fail = (key: string, error: Error) => {
    failed.push({ key, problem: toProblem(error) });
    terminal.error(`${key}: ${error.message}`);
  };
  await terminal.progress('Deciding', targets.length, async (advance) => {
    for (const some of chunks(targets, MAX_BATCH_ITEMS)) {
      const reviews = some.flatMap(({ review }) => (review instanceof Error ? [] : review));
      const results = await decideOnSome(org, verb, reviews, input);
      for (const { key, review } of some) {
        const result = review instanceof Error ? review : (results.get(review) as SkillReceipt | Error);
        if (result instanceof Error) fail(key, result);
        else {
          items.push(result);
          showDecided(session, verb, result, review as ReviewSummary);
        }
        advance();
      }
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

// How the clients write, and note what they were told.
import { isDeepStrictEqual } from 'node:util';
import { describeRequest } from './traffic.js';

const REPEATABLE_WRITES = 20;

/**
 * Writes to the log, and now and then sends an earlier write again, as a slow network or a queue would.
 * `subjectOf` gives the subject of the event, or of each event, from the response.
 */
export function logWriter({ tenant, traffic, tally, random }) {
  const earlier = [];
  return async (type, method, path, body, subjectOf = (receipt) => receipt) => {
    if (earlier.length > 0 && random.odds(0.15)) {
      const first = random.pick(earlier);
      const again = await traffic.insist(first.request, traffic.otherThan(first.node));
      const breach = `${describeRequest(first.request)} got another response when it was repeated`;
      tally.observe('sameResponse', isDeepStrictEqual(again.body, first.body), breach);
    }
    const response = await tenant.write(method, path, body);
    for (const subject of [subjectOf(response.body)].flat()) tenant.expect(type, subject);
    if (earlier.push(response) > REPEATABLE_WRITES) earlier.shift();
    return response;
  };
}

/**
 * Fills every node's caches, withdraws something on one node, and asks the other straight away. A node that
 * is down or gives a 503 serves nothing, and counts neither way.
 */
export async function withdraw({ traffic, tally }, check, { request, isServed, write }) {
  const before = await Promise.all(traffic.nodes.map((node) => traffic.attempt(request, node)));
  const other = traffic.otherThan((await write()).node);
  const after = await traffic.attempt(request, other);
  const didServe = before.some((response) => response?.node === other && isServed(response));
  if (!after || !(didServe || isServed(after))) return;
  tally.observe(check, !isServed(after), `${other.name} still served ${describeRequest(request)}`);
}

/** Approves a held version, and half of the time recalls it. */
export async function review(context, write, { key, version, digest }) {
  const { tenant, random } = context;
  const path = `/skills/${key}`;
  const subject = () => ({ key, version, digest });
  await write('SkillApproved', 'POST', `${path}/approve`, { digest }, subject);
  if (random.odds(0.5)) return;
  await withdraw(context, 'recall', {
    request: tenant.request(path, { token: tenant.agentKey }),
    isServed: ({ body }) => body.digest === digest,
    write: () => write('SkillRecalled', 'POST', `${path}/recall`, { version, reason: 'Outdated' }, subject),
  });
}

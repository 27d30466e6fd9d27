import { ALWAYS_ADMITTED, Backlog, MAX_PER_NODE, MAX_PER_ORG } from './backlog.js';

function fill(backlog: Backlog, orgId: string, count: number, workMs = 0): Backlog {
  for (let joined = 0; joined < count; joined++) {
    backlog.join(orgId);
    backlog.noteWork(orgId, workMs);
  }
  return backlog;
}

const refusal = (code: string, retryAfter: number) =>
  expect.objectContaining({ code, details: { retryAfter } }) as Error;

it("admits a company's agents however slow the work is, and refuses more until the line has moved", () => {
  const backlog = fill(new Backlog(8), 'busy', ALWAYS_ADMITTED, 1000);

  expect(() => backlog.join('busy')).toThrow(refusal('queue_full', 10));
  backlog.join('other');
  backlog.leave('busy');
  backlog.join('busy');
  backlog.join('busy', true);
});

it('lets a line that moves quickly grow up to its limit', () => {
  const backlog = fill(new Backlog(8), 'busy', MAX_PER_ORG, 1);

  expect(() => backlog.join('busy', true)).toThrow(refusal('queue_full', 2));
});

it('refuses on a full node only the orgs that fill it', () => {
  const backlog = new Backlog(8);
  for (const orgId of 'abcd') fill(backlog, orgId, MAX_PER_NODE / 4);

  expect(() => backlog.join('a')).toThrow(refusal('unavailable', 1));
  backlog.join('quiet');
});

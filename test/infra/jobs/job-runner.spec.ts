import { once } from 'node:events';
import { jest } from '@jest/globals';
import { sql } from 'kysely';
import { Job, JobRunner, type JobOptions } from '#libs/infra/jobs';
import { Database, Log, Metrics, NO_ORG, Queues } from '#libs/infra/platform';
import { eventually } from '#test/http.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { skill } from '#test/skills.js';

const [A, B] = [crypto.randomUUID(), crypto.randomUUID()];

/** Each step does one of the org's pieces of work. */
class Pieces extends Job {
  readonly left = new Map<string, number>();
  readonly done: string[] = [];
  work: (orgId: string) => Promise<void> = async () => {};

  constructor(left: Record<string, number>, options: Partial<JobOptions> = {}) {
    super({ everyMs: 500, ...options });
    this.left = new Map(Object.entries(left));
  }

  override due() {
    const orgIds = [...this.left].flatMap(([orgId, left]) => (left > 0 ? orgId : []));
    return sql`SELECT unnest(${orgIds}::uuid[]) AS org_id`;
  }

  async step(orgId: string) {
    const left = this.left.get(orgId);
    if (!left) return false;
    await this.work(orgId);
    this.left.set(orgId, left - 1);
    this.done.push(orgId);
    return left > 1;
  }
}

class OtherPieces extends Pieces {}

function latch() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

let server: TestServer;
let runner: JobRunner;
const log = new Log('silent');

function runnerOf(...jobs: Job[]) {
  const { app, clock } = server;
  runner = new JobRunner(app.get(Database), app.get(Queues), clock, log, new Metrics());
  for (const job of jobs) runner.add(job);
  return runner;
}

beforeAll(async () => {
  server = await startOwnServer({ role: 'all' });
  await server.jobs.stop();
});
afterEach(() => runner?.stop());
afterAll(() => server.stop());

describe('a drain', () => {
  it('runs all that is due, and all that follows from it', async () => {
    const [later, first] = [new OtherPieces({}), new Pieces({ [A]: 30, [B]: 1 })];
    first.work = async (orgId) => void later.left.set(orgId, 1);
    await runnerOf(later, first).drain();
    expect([first.done.length, later.done.sort()]).toEqual([31, [A, B].sort()]);
  });

  it("keeps to one org, or to some jobs, and does the installation's work once", async () => {
    const [job, other] = [new Pieces({ [A]: 1, [B]: 1 }), new OtherPieces({ [A]: 1, [B]: 1 })];
    const step = jest.fn(async () => false);
    runnerOf(job, other, Object.assign(new (class extends Job {})({ everyMs: 500 }), { step }));
    await runner.drain({ orgId: A, jobs: [OtherPieces] });
    expect([job.done, other.done]).toEqual([[], [A]]);
    await runner.drain({ orgId: B });
    expect([job.done, other.done, step.mock.calls]).toEqual([[B], [A, B], []]);
    await runner.drain();
    expect([job.done, step.mock.calls]).toEqual([[B, A], [[NO_ORG]]]);
  });

  it('waits for the tasks that steps start, and for what those leave to do', async () => {
    const [job, other] = [new Pieces({ [A]: 1 }), new OtherPieces({})];
    const due = jest.spyOn(other, 'due');
    const slow = latch();
    job.work = async (orgId) =>
      void job.tasks.start({ orgId }, () => slow.opened.then(() => other.left.set(orgId, 1)));
    const drained = runnerOf(job, other).drain();
    await eventually(() => expect(due).toHaveBeenCalledTimes(2));
    slow.open();
    await drained;
    expect(other.done).toEqual([A]);
  });

  it('ends though some work stays due', async () => {
    const job = new Pieces({ [A]: 1 });
    const step = jest.spyOn(job, 'step').mockResolvedValue(false);
    await runnerOf(job).drain();
    expect(step).toHaveBeenCalledWith(A);
  });

  it('fails with a step', async () => {
    const job = new Pieces({ [A]: 1 });
    job.work = () => Promise.reject(new Error('Broken.'));
    await expect(runnerOf(job).drain()).rejects.toThrow('Broken.');
  });

  it('waits for a step that the background began, and never runs beside it', async () => {
    const job = new Pieces({ [A]: 1 });
    const [began, slow] = [latch(), latch()];
    job.work = () => (began.open(), slow.opened);
    runnerOf(job).start();
    await began.opened;
    const drained = runner.drain();
    await eventually(() => expect(runner['workers'][0].steps.count()).toBe(2));
    slow.open();
    await drained;
    expect(job.done).toEqual([A]);
  });

  it("brings the server's own jobs up to an org's head", async () => {
    const org = await server.createOrg();
    const { position } = (await org.put('/skills/tidy', skill())).body;
    await server.app.get(JobRunner).drain({ orgId: org.id });
    const checkpoints = await server.sql(
      'SELECT follower, position::int FROM checkpoints WHERE org_id = $1 ORDER BY 1',
      [org.id],
    );
    const followers =
      'activity audits automation-plans curator draft-upkeep follows review-queue rollouts run-judge synthesis vectors webhooks';
    expect(checkpoints).toEqual(followers.split(' ').map((follower) => ({ follower, position })));
  });
});

describe.each([
  ['through a queue', { queue: 'regressions' }],
  ['without a queue', {}],
] as const)('a started job, %s,', (_, options) => {
  it("does not let one org's endless backlog hold up another", async () => {
    const job = new Pieces({ [A]: Infinity, [B]: 3 }, { ...options, concurrency: 1 });
    job.work = () => new Promise((resolve) => setImmediate(resolve));
    runnerOf(job).start();
    await eventually(() => expect(job.left.get(B)).toBe(0));
  });

  it('runs a failed step again', async () => {
    const job = new Pieces({ [A]: 1 }, options);
    job.work = jest.fn(job.work).mockRejectedValueOnce(new Error('Connection terminated unexpectedly'));
    runnerOf(job).start();
    await eventually(() => expect(job.done).toEqual([A]));
  });

  it('ends its step and aborts its tasks at a stop, and goes on after a new start', async () => {
    const job = new Pieces({ [A]: 2 }, options);
    const [began, slow] = [latch(), latch()];
    const ends: string[] = [];
    job.work = async (orgId) => {
      void job.tasks.start({ orgId }, (stopping) => once(stopping, 'abort').then(() => ends.push('task')));
      began.open();
      await slow.opened;
    };
    runnerOf(job).start();
    await began.opened;
    const stopped = runner.stop();
    slow.open();
    await stopped;
    expect([job.done, ends]).toEqual([[A], ['task']]);

    runner.start();
    await eventually(() => expect(job.done).toEqual([A, A]));
  });
});

it('reaches an org behind more than a sweep wakes, though those stay due', async () => {
  const stuck = Array.from({ length: 600 }, () => [crypto.randomUUID(), 1]);
  const job = new Pieces({ ...Object.fromEntries(stuck), [A]: 1 });
  job.work = async (orgId) => {
    if (orgId !== A) throw new Error('Broken.');
  };
  runnerOf(job).start();
  await eventually(() => expect(job.done).toEqual([A]));
});

describe("a job's query for what is due", () => {
  it('holds up no other job when it fails, and is sent again', async () => {
    const [broken, sound] = [new Pieces({ [A]: 1 }), new OtherPieces({ [A]: 1 }, { everyMs: 3_600_000 })];
    const due = jest.spyOn(broken, 'due').mockReturnValue(sql`SELECT org_id FROM no_such_table`);
    runnerOf(broken, sound).start();
    await eventually(() => expect(sound.done).toEqual([A]));
    due.mockRestore();
    await eventually(() => expect(broken.done).toEqual([A]));
  });

  it('holds up no other job while it hangs, and is not sent again meanwhile', async () => {
    const [stuck, sound] = [new Pieces({}), new OtherPieces({ [A]: 1 })];
    const acrossOrgs = jest.spyOn(server.app.get(Database), 'acrossOrgs');
    const due = jest.spyOn(stuck, 'due').mockImplementation(() => {
      acrossOrgs.mockReturnValueOnce(latch().opened);
      return sql``;
    });
    runnerOf(stuck, sound).start();
    await eventually(() => expect(sound.done).toEqual([A]));
    sound.left.set(B, 1);
    await eventually(() => expect(sound.done).toEqual([A, B]));
    acrossOrgs.mockRestore();
    // Once with the other job, and once alone.
    expect(due).toHaveBeenCalledTimes(2);
  });
});

it('stops waiting for a task when its grace is over', async () => {
  const job = new Pieces({}, { graceMs: 1 });
  void job.tasks.start({ orgId: A }, () => latch().opened);
  await runnerOf(job).stop();
  expect(job.tasks.count()).toBe(1);
});

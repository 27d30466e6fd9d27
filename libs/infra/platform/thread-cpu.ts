// How much CPU a task in another thread has used. Linux tells that of each thread. Elsewhere the whole process stands in.
import { readFileSync } from 'node:fs';

const MS_PER_TICK = 10;
/** A task that uses no CPU for this long waits for something that will not come. */
const STALLED_MS = 60_000;

/** Shared with the task's thread, which writes its id and its CPU time when the task starts. */
export type CpuMeter = Float64Array;

function statOf(thread: string): { id: number; cpuMs: number } {
  try {
    const stat = readFileSync(`/proc/${thread}/stat`, 'latin1');
    const [user, system] = stat
      .slice(stat.lastIndexOf(') ') + 2)
      .split(' ')
      .slice(11, 13);
    return { id: parseInt(stat), cpuMs: (Number(user) + Number(system)) * MS_PER_TICK };
  } catch {
    const { user, system } = process.cpuUsage();
    return { id: -1, cpuMs: (user + system) / 1000 };
  }
}

export function noteStart(meter: CpuMeter): void {
  const { id, cpuMs } = statOf('thread-self');
  meter[1] = cpuMs;
  meter[0] = id;
}

function spentMs([id = 0, startMs = 0]: CpuMeter): number {
  if (id === 0) return 0;
  const now = statOf(`self/task/${id}`);
  return now.id === id ? Math.max(0, now.cpuMs - startMs) : 0;
}

/** A limit on one task's CPU time, so that a busy machine gives the task as much as an idle one. */
export class CpuLimit {
  readonly meter: CpuMeter = new Float64Array(new SharedArrayBuffer(2 * Float64Array.BYTES_PER_ELEMENT));
  isExceeded = false;
  private readonly controller = new AbortController();
  private timer: NodeJS.Timeout;
  private seen = { spentMs: 0, at: performance.now() };

  constructor(private readonly limitMs: number) {
    this.timer = setTimeout(() => this.check(), limitMs);
  }

  /** Aborts past the limit, and when the task has stalled. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  end(): void {
    clearTimeout(this.timer);
  }

  private check(): void {
    const now = { spentMs: spentMs(this.meter), at: performance.now() };
    if (now.spentMs > this.seen.spentMs) this.seen = now;
    this.isExceeded = now.spentMs >= this.limitMs;
    if (this.isExceeded || now.at - this.seen.at > STALLED_MS) this.controller.abort();
    else this.timer = setTimeout(() => this.check(), Math.max(this.limitMs - now.spentMs, MS_PER_TICK));
  }
}

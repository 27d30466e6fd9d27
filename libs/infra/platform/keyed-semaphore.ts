import { Refusal } from '#libs/shared/kernel';

export function queueFull(): Refusal {
  return new Refusal(
    'queue_full',
    'Too many writes of this org are waiting. Retry shortly, with fewer at once.',
  );
}

interface Limits {
  /** How many tasks of one key run at once. */
  permits: number;
  /** How many tasks of all keys run at once. A free permit goes to the key that has the fewest running. */
  totalPermits?: number;
  /** A key with so many tasks, running or waiting, is refused more. */
  maxTasks?: number;
  /** Default: `queueFull`. */
  refusal?: () => Refusal;
  /**
   * No task waits longer. From half of this time on, one fails as soon as its line has moved too slowly for it to
   * be served in time. A task that would stand as far back then fails at once.
   */
  timeout?: { ms: number; message: string };
}

interface Line {
  running: number;
  waiting: Set<() => void>;
  /** How many tasks have ended. */
  ended: number;
  /** How many can wait and be served in time. It grows again with each task that ends. */
  room: number;
}

/** The parts of the timeout. A waiting task is looked at after each part of the second half. */
const STEPS = 10;

/** The one queue in which work waits for its turn. Each key, usually an org, has a line of its own. */
export class KeyedSemaphore {
  private readonly lines = new Map<string, Line>();
  /** The lines that wait for one of `totalPermits`, the longest unserved first. */
  private readonly contenders = new Set<Line>();
  private running = 0;

  constructor(private readonly limits: Limits) {}

  async take<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const { permits, totalPermits = Infinity, maxTasks = Infinity, refusal = queueFull } = this.limits;
    const line = this.lines.get(key) ?? { running: 0, waiting: new Set(), ended: 0, room: Infinity };
    if (line.running + line.waiting.size >= maxTasks) throw refusal();
    this.lines.set(key, line);
    if (line.running < permits && this.running < totalPermits) this.count(line, 1);
    else await this.awaitPermit(key, line);
    try {
      return await task();
    } finally {
      this.count(line, -1);
      line.ended++;
      line.room++;
      const [grant] = (totalPermits === Infinity ? line : this.nextContender())?.waiting ?? [];
      grant?.();
      this.forgetIfIdle(key, line);
    }
  }

  private count(line: Line, change: number): void {
    line.running += change;
    this.running += change;
  }

  private nextContender(): Line | undefined {
    let next: Line | undefined;
    for (const line of this.contenders) {
      if (line.running < (next?.running ?? this.limits.permits)) next = line;
      if (next?.running === 0) break;
    }
    if (next && this.contenders.delete(next)) this.contenders.add(next);
    return next;
  }

  private forgetIfIdle(key: string, line: Line): void {
    if (line.running + line.waiting.size === 0) this.lines.delete(key);
  }

  private awaitPermit(key: string, line: Line): Promise<void> {
    const { timeout, totalPermits } = this.limits;
    if (timeout && line.waiting.size >= line.room) return Promise.reject(new Error(timeout.message));
    const [place, endedBefore] = [line.waiting.size + 1, line.ended];
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const leave = () => {
        clearTimeout(timer);
        line.waiting.delete(grant);
        if (line.waiting.size === 0) this.contenders.delete(line);
      };
      if (timeout) {
        const look = (step: number) => {
          const servedInTime = Math.floor(((line.ended - endedBefore) * STEPS) / step);
          if (servedInTime >= place && step < STEPS) {
            timer = setTimeout(look, timeout.ms / STEPS, step + 1);
            return;
          }
          line.room = servedInTime;
          leave();
          this.forgetIfIdle(key, line);
          reject(new Error(timeout.message));
        };
        timer = setTimeout(look, timeout.ms / 2, STEPS / 2);
      }
      const grant = () => {
        leave();
        this.count(line, 1);
        resolve();
      };
      line.waiting.add(grant);
      if (totalPermits) this.contenders.add(line);
    });
  }
}

/** Runs the tasks of each key one after another. */
export class KeyedMutex extends KeyedSemaphore {
  constructor(maxTasks = Infinity) {
    super({ permits: 1, maxTasks });
  }
}

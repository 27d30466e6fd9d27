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
  /** A task that has waited this long fails. */
  timeout?: { ms: number; message: string };
}

interface Line {
  running: number;
  waiting: Set<() => void>;
}

/** The one queue in which work waits for its turn. Each key, usually an org, has a line of its own. */
export class KeyedSemaphore {
  private readonly lines = new Map<string, Line>();
  /** The lines that wait for one of `totalPermits`, the longest unserved first. */
  private readonly contenders = new Set<Line>();
  private running = 0;

  constructor(private readonly limits: Limits) {}

  async take<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const { permits, totalPermits = Infinity, maxTasks = Infinity, refusal = queueFull } = this.limits;
    const line = this.lines.get(key) ?? { running: 0, waiting: new Set() };
    if (line.running + line.waiting.size >= maxTasks) throw refusal();
    this.lines.set(key, line);
    if (line.running < permits && this.running < totalPermits) this.count(line, 1);
    else await this.awaitPermit(key, line);
    try {
      return await task();
    } finally {
      this.count(line, -1);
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
    return new Promise((resolve, reject) => {
      const leave = () => {
        clearTimeout(timer);
        line.waiting.delete(grant);
        if (line.waiting.size === 0) this.contenders.delete(line);
      };
      const timer =
        timeout &&
        setTimeout(() => {
          leave();
          this.forgetIfIdle(key, line);
          reject(new Error(timeout.message));
        }, timeout.ms);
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

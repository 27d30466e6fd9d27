import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A program that can be ended and started again. It signals only the process that it spawned. */
export class Supervised {
  /** How each process that nobody had asked to end did end. */
  deaths = [];
  /** Of the last process. Undefined while that runs, and null if a signal ended it. */
  exitCode;
  #child;
  #exited;
  #isEnding = false;
  #isRetired = false;

  /** `untilReady` gets each new process, and resolves once that serves. */
  constructor({ name, program, args, options, untilReady }) {
    this.name = name;
    this.spawn = () => spawn(program, args, options);
    this.untilReady = untilReady;
  }

  async start() {
    if (this.#isRetired) throw new Error(`${this.name} has been stopped for good.`);
    this.#isEnding = false;
    this.exitCode = undefined;
    this.#child = this.spawn();
    this.#exited = once(this.#child, 'exit').then(([code, signal]) => {
      if (!this.#isEnding) this.deaths.push(signal ?? `exit code ${code}`);
      this.exitCode = code;
    });
    const isReady = await Promise.race([this.untilReady(this.#child).then(() => true), this.#exited]);
    if (!isReady) throw new Error(`${this.name} ended while it was starting.`);
  }

  signal(signal) {
    this.#child?.kill(signal);
  }

  async end(signal) {
    this.#isEnding = true;
    this.signal(signal);
    await this.#exited;
  }

  /** Ends it for good, even if it is frozen or about to be started again. */
  async retire(signal) {
    this.#isRetired = true;
    this.signal('SIGCONT');
    await this.end(signal);
  }
}

import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PGlite } from '@electric-sql/pglite';
import { installationEnv, serverProcess } from '../support/server-process.js';
import { settingsFor } from './cluster.js';
import { startReceiver } from './receiver.js';

export const SERVER = 'server';
/** For the orgs' queries to share a copy. */
const GATHER_MS = 300;

/** The embedded default, in the place of a `Cluster`: one process, with its database in its data folder. */
export class Embedded {
  processes = {};
  #waiting = [];
  #answering = Promise.resolve();

  async start({ disk, scratch, logOf }) {
    Object.assign(this, { disk, scratch, receiver: await startReceiver() });
    this.dataDir = mkdtempSync(join(disk?.folder ?? scratch, 'data-'));
    const settings = { ...settingsFor(this.receiver), SKILLHIVE_DATA_DIR: this.dataDir };
    const env = installationEnv(undefined, undefined, settings);
    this.adminToken = env.SKILLHIVE_ADMIN_TOKEN;
    this.processes[SERVER] = serverProcess({ name: SERVER, env, log: logOf(SERVER) });
    await this.processes[SERVER].start();
  }

  get apiNodes() {
    return [this.processes[SERVER]];
  }

  /** Nobody else can connect to this database, so queries go to a copy of its files, as a crash would leave them. */
  sql(text, values) {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ text, values, resolve, reject }) === 1)
        this.#answering = this.#answering.then(() => this.#answerFromCopy());
    });
  }

  /** It names the disk even after a panic. */
  async watchDatabase() {
    return async () => false;
  }

  async freeDisk() {
    this.disk.free();
  }

  async stop() {
    await this.processes[SERVER]?.retire('SIGKILL');
    this.receiver?.stop();
  }

  async #answerFromCopy() {
    await sleep(GATHER_MS);
    const queries = this.#waiting.splice(0);
    const copy = join(this.scratch, 'copy');
    try {
      await this.#copyTo(copy);
      const database = await PGlite.create(copy);
      for (const { text, values, resolve } of queries) resolve((await database.query(text, values)).rows);
      await database.close();
    } catch (error) {
      for (const { reject } of queries) reject(error);
    }
    rmSync(copy, { recursive: true, force: true });
  }

  async #copyTo(copy) {
    const server = this.processes[SERVER];
    server.signal('SIGSTOP');
    try {
      // A write that the kernel has begun still ends.
      await sleep(50);
      cpSync(join(this.dataDir, 'database'), copy, { recursive: true });
    } finally {
      server.signal('SIGCONT');
    }
  }
}

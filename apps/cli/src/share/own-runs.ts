import { existsSync } from 'node:fs';
import { ApiError, type RunsClient } from '#libs/shared/client';
import type { OwnRun, Run, RunSharingReceipt } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import type { DeviceFile } from '../device/device-file.js';
import { deviceSession } from '../device/device-session.js';
import { Failure } from '../failure.js';
import { Sender } from '../hook/sender.js';
import { spoolDir } from '../hook/spool.js';
import { variable } from '../host.js';
import type { Session } from '../session.js';
import { destinationOf } from '../transcripts/import.js';
import type { Turn } from '../transcripts/turn.js';

export type NamedRun = Run & { id: string };

/** The person's runs on the server. Hooks report with the device's key, and a shell may have another. */
export class OwnRuns {
  private readonly reporter: Session;

  constructor(
    private readonly session: Session,
    private readonly device: DeviceFile | undefined,
  ) {
    this.reporter =
      device && !variable(session.env, 'SKILLHIVE_TOKEN') ? deviceSession(session, device) : session;
  }

  /** Delivers what waits in the spool, as it would have been. Only a hook's report knows the skills' exact versions. */
  async flush(): Promise<void> {
    if (this.device && existsSync(spoolDir(this.session.dataDir)))
      await new Sender(this.session, true, { syncs: false }).run();
  }

  async find(id: string): Promise<{ run: OwnRun; runs: RunsClient } | undefined> {
    for await (const session of this.sessions()) {
      const { runs } = await session.org();
      try {
        return { run: await runs.getOwn({ id }), runs };
      } catch (error) {
        if (!(error instanceof ApiError && error.code === 'not_found')) throw error;
      }
    }
    return undefined;
  }

  /** `memory list` shows a run by its document's id. */
  async runIdOf(name: string): Promise<string> {
    if (!/^mem_\d+$/.test(name)) return name;
    return (await (await this.reporter.org()).memory.get(name)).runId ?? name;
  }

  async share(run: NamedRun, turn: Turn | undefined): Promise<RunSharingReceipt> {
    const { id, prompt = '', answer, steps, task, outcome, basis, ratedAt } = run;
    const own = (await this.find(id)) ?? (await this.report(run, turn));
    if (outcome && basis) await own.runs.revise({ items: [{ id, outcome, basis, ratedAt }] });
    return own.runs.share({ id, prompt, answer, steps, task });
  }

  /** Without its text, which is sent once the run is known to be the person's own. */
  private async report(run: NamedRun, turn: Turn | undefined) {
    const { runs, versions } = await destinationOf(this.reporter);
    const skills = turn ? await versions.of(turn.skills) : run.skills;
    const text = { prompt: undefined, answer: undefined, steps: undefined, task: undefined };
    await runs.report([{ ...run, ...text, skills, visibility: 'private' }]);
    const own = await this.find(run.id);
    if (own) return own;
    throw new Failure(
      'forbidden',
      `The run ${quote(run.id)} was reported with another's key. Only they can share it.`,
    );
  }

  /** Both keys are tried only if they are for one server. */
  private async *sessions(): AsyncGenerator<Session> {
    const { reporter, session, device } = this;
    yield reporter;
    const server = device && (await session.server().catch(() => undefined));
    if (device && server?.url === device.url)
      yield reporter === session ? deviceSession(session, device) : session;
  }
}

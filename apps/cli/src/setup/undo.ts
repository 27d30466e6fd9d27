import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { DEVICE_AGENTS, type DeviceAgent } from '#libs/shared/contracts';
import { deviceDir, readDevice, saveDevice, type DeviceFile } from '../device/device-file.js';
import { deviceSession } from '../device/device-session.js';
import { removeSkills, type RemovedCopy } from '../device/upkeep.js';
import { messageOf } from '../failure.js';
import { Sender } from '../hook/sender.js';
import { spoolDir, spoolState } from '../hook/spool.js';
import type { Session } from '../session.js';
import { entriesOf } from './places.js';
import { planUndo, writePlan, type AgentPlan, type FileChange } from './plan.js';
import { readRecord, saveRecord, withRecord } from './record.js';
import { isRefused } from './sign-in.js';
import { foldersOf, leaving } from './skill-folders.js';

const TIMEOUT_MS = 10_000;

export interface UndoPlan {
  agents: { agent: DeviceAgent; files: FileChange[] }[];
  /** The folders that lose the org's skills. */
  skills: string[];
  /** Null if other agents keep the device. */
  deviceFolder: string | null;
  server: string | null;
}

export interface UndoResult extends UndoPlan {
  removed: RemovedCopy[];
  /** Null if no device has ended. */
  device: { id: string; revoked: boolean; lostRuns: number } | null;
}

/** False if the server could not be told. */
export async function revoke(session: Session, device: DeviceFile): Promise<boolean> {
  try {
    const { devices } = await deviceSession(session, device).org();
    await devices.revoke(device.id, { retries: 0, timeoutMs: TIMEOUT_MS });
    return true;
  } catch (error) {
    return isRefused(error);
  }
}

/** One that holds anything is someone else's by now. */
function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((left, right) => right.length - left.length)) {
    try {
      rmdirSync(folder);
    } catch {
      continue;
    }
  }
}

/** One run of `skillhive setup --undo`. Each step can be repeated, and none needs the server. */
export class Undo {
  private readonly device: DeviceFile | undefined;
  /** The agents that stay. */
  private readonly kept: DeviceFile['agents'];
  private readonly isWhole: boolean;

  constructor(
    private readonly session: Session,
    private readonly agents: readonly DeviceAgent[] = DEVICE_AGENTS,
  ) {
    this.device = readDevice(session.dataDir);
    const kept = entriesOf(this.folders).filter(([agent]) => !agents.includes(agent));
    this.kept = Object.fromEntries(kept);
    this.isWhole = kept.length === 0;
  }

  get isEmpty(): boolean {
    return this.isWhole
      ? !existsSync(deviceDir(this.session.dataDir))
      : this.agents.every((agent) => !this.folders[agent]);
  }

  preview(plans = this.plan()): UndoPlan {
    return {
      agents: plans.map(({ agent, changes }) => ({ agent, files: changes })),
      skills: foldersOf(leaving(this.folders, this.kept)),
      deviceFolder: this.isWhole ? deviceDir(this.session.dataDir) : null,
      server: this.device?.url ?? null,
    };
  }

  async run(): Promise<UndoResult> {
    const { session, device, kept, isWhole } = this;
    const { dataDir } = session;
    const { folders } = readRecord(dataDir);
    const result = await withRecord(dataDir, async () => {
      const plans = this.plan();
      const summary = this.preview(plans);
      plans.forEach(writePlan);
      const removed = device ? await this.giveUp(device) : [];
      const agents = entriesOf(readRecord(dataDir).agents).filter(([agent]) => kept[agent]);
      saveRecord(dataDir, { folders, agents: Object.fromEntries(agents) });
      if (!device || !isWhole) return { ...summary, removed, device: null };
      const lostRuns = spoolState(dataDir).waiting;
      return {
        ...summary,
        removed,
        device: { id: device.id, revoked: await revoke(session, device), lostRuns },
      };
    });
    if (isWhole) rmSync(deviceDir(dataDir), { recursive: true, force: true });
    removeEmpty(folders);
    return result;
  }

  /** After an interruption, either file may name an agent that the other lacks. */
  private get folders(): DeviceFile['agents'] {
    const recorded = entriesOf(readRecord(this.session.dataDir).agents);
    return {
      ...Object.fromEntries(recorded.map(([agent, { place }]) => [agent, place])),
      ...this.device?.agents,
    };
  }

  private plan(): AgentPlan[] {
    return entriesOf(readRecord(this.session.dataDir).agents)
      .filter(([agent]) => this.agents.includes(agent))
      .map(([agent, record]) => planUndo(agent, record));
  }

  private async giveUp(device: DeviceFile): Promise<RemovedCopy[]> {
    const { session, kept, folders } = this;
    const { dataDir } = session;
    if (this.isWhole && existsSync(spoolDir(dataDir))) {
      const flush = new Sender(session, true).run();
      await flush.catch((error: unknown) => session.terminal.warn(messageOf(error)));
    }
    // From here on, a sender that is still running has no folder to fill again.
    saveDevice(dataDir, { ...device, agents: kept });
    const agents = entriesOf(leaving(folders, kept)).map(([agent]) => agent);
    return removeSkills(session, { ...device, agents: folders }, agents);
  }
}

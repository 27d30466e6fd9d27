import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Launcher } from '#libs/shared/client';
import type { DeviceAgent, Identity, Visibility } from '#libs/shared/contracts';
import type { InputOf } from '../commands/action.js';
import { clientFor } from '../connection/client.js';
import { serverAt, type Server } from '../connection/server.js';
import { installClient } from '../device/client-file.js';
import { deviceDir, readDevice, saveDevice, type DeviceFile } from '../device/device-file.js';
import { statusPath } from '../device/status.js';
import { keepCurrent, removeSkills } from '../device/upkeep.js';
import { Failure, messageOf, toProblem, UsageError } from '../failure.js';
import { spoolState } from '../hook/spool.js';
import { variable } from '../host.js';
import type { Session } from '../session.js';
import { warningsOf } from '../sync/view.js';
import { assertResponds } from './address.js';
import { AgentFiles } from './agent-files.js';
import { faultsOf, inspectAgents, type SettingsFault } from './inspect.js';
import { launcherFor, mayVanish } from './launcher.js';
import { networkOf, plainHttpWarning } from './network.js';
import { assertOwnHome, choosePlaces, entriesOf, installedAgents, type Places } from './places.js';
import { foldersToMake, planSetup, writePlan, type AgentPlan, type FileChange } from './plan.js';
import { rateWarning } from './rate-files.js';
import { readRecord, saveRecord, withRecord } from './record.js';
import {
  isSamePerson,
  signInAsDevice,
  signInFromVariable,
  withBrowserLogin,
  type SignIn,
} from './sign-in.js';
import { claimFolders, foldersOf, leaving, obstacleIn, syncedFolders } from './skill-folders.js';
import { revoke, Undo } from './undo.js';

export interface SetupPlan {
  server: string;
  /** Null until the person has signed in through the browser. */
  org: string | null;
  person: string | null;
  /** Whether the device that this machine has is kept. */
  keepsDevice: boolean;
  /** The set-up that `--switch` may replace. */
  replaces: string | null;
  deviceFolder: string;
  visibility: Visibility;
  sharesSteps: boolean;
  agents: { agent: DeviceAgent; skills: string; isSynced: boolean; files: FileChange[] }[];
  warnings: string[];
}

export interface SetupResult {
  /** False if some skills could not be synced, or an agent's settings keep something from working. */
  ok: boolean;
  server: string;
  org: string;
  person: DeviceFile['person'];
  deviceId: string;
  client: string;
  visibility: Visibility;
  agents: {
    agent: DeviceAgent;
    skills: string;
    skillCount: number;
    files: FileChange[];
    faults: SettingsFault[];
    warnings: string[];
  }[];
}

const describe = ({ person, org, url }: DeviceFile) => `${person.name} in the org ${org} at ${url}`;

/** One run of `skillhive setup`. Only `run` changes anything. */
export class Setup {
  private readonly launcher: Launcher;
  private readonly places: Places;
  /** Who is signed in, if that needs no browser. */
  private signIn?: SignIn;
  private isDeviceAlive = false;

  private constructor(
    private readonly session: Session,
    private readonly input: InputOf<'setup'>,
    private readonly server: Server,
    private readonly choices: Pick<DeviceFile, 'network' | 'visibility' | 'stepsSince'>,
    private readonly device: DeviceFile | undefined,
  ) {
    const { dataDir, env } = session;
    const earlier = entriesOf(readRecord(dataDir).agents).map(
      ([agent, { place }]) => [agent, place] as const,
    );
    this.launcher = launcherFor(dataDir, env);
    const begun = entriesOf(device?.agents ?? {}).map(([agent]) => agent);
    this.places = choosePlaces(
      env,
      [...(input.agent ?? installedAgents(env)), ...begun],
      Object.fromEntries(earlier),
    );
  }

  static async prepare(session: Session, input: InputOf<'setup'>): Promise<Setup> {
    const { dataDir, env, terminal } = session;
    assertOwnHome();
    const device = readDevice(dataDir);
    const url = input.url ?? device?.url ?? variable(env, 'SKILLHIVE_URL');
    if (!url) throw new UsageError('Name the server, as in "skillhive setup https://skills.example.com".');
    // Without a URL it is a repair, which keeps what was chosen before.
    const kept = input.url || input.switch ? undefined : device;
    const network = { ...kept?.network, ...networkOf(env) };
    const visibility = input.shared ? 'shared' : (kept?.visibility ?? 'private');
    const stepsSince = kept?.stepsSince ?? (input.shared ? Date.now() : undefined);
    const context = { env: { ...env, ...network }, dataDir, terminal };
    const server = await serverAt(context, 'the URL given to "setup"', url);
    return new Setup(session, input, server, { network, visibility, stepsSince }, device);
  }

  /** It refuses here whatever it can, before anyone is asked or enrolled. */
  async preview(): Promise<SetupPlan> {
    const { session, server, device, input, launcher } = this;
    const plans = this.plan();
    await assertResponds(server);
    const asDevice = await signInAsDevice(server, device);
    this.isDeviceAlive = !!asDevice;
    this.signIn = (await signInFromVariable(session, server)) ?? (input.switch ? undefined : asDevice);
    await this.assertNoSwitch(this.signIn);
    const org = this.signIn?.org.slug ?? null;
    const synced = await syncedFolders(this.places);
    const isSame = !!this.signIn && this.isSameAsDevice(this.signIn);
    const faults = plans.flatMap(({ settings }) => faultsOf(settings, launcher, org));
    return {
      server: server.url,
      org,
      person: this.signIn?.key.name ?? null,
      keepsDevice: !!this.signIn && this.keepsDevice(this.signIn),
      replaces: input.switch && device && !isSame ? describe(device) : null,
      deviceFolder: deviceDir(session.dataDir),
      visibility: this.choices.visibility,
      sharesSteps: this.choices.stepsSince !== undefined,
      agents: plans.map(({ agent, settings: { place }, changes }) => ({
        agent,
        skills: place.skills,
        isSynced: synced.has(place.skills) && !foldersOf(device?.agents ?? {}).includes(place.skills),
        files: changes,
      })),
      warnings: [
        plainHttpWarning(server.url),
        mayVanish(launcher.node) &&
          `Your agents will run ${launcher.node}. If you remove that version of Node, run "skillhive setup" again.`,
        ...faults.map(({ detail, fix }) => `${detail} ${fix}`),
        ...entriesOf(this.places).map(([agent, { home }]) => rateWarning(agent, home)),
      ].filter((warning) => typeof warning === 'string'),
    };
  }

  async run(): Promise<SetupResult> {
    const { session, server, signIn } = this;
    const device = await (signIn
      ? this.enrol(signIn)
      : withBrowserLogin(session, server, (login) => this.enrol(login)));
    let plans: AgentPlan[];
    try {
      plans = await withRecord(session.dataDir, () => this.configure(device));
    } catch (error) {
      const advice =
        'Run "skillhive setup" to finish, or "skillhive setup --undo" to take back what was done.';
      throw new Failure(toProblem(error).code, `${messageOf(error)} ${advice}`);
    }
    return this.sync({ ...device, agents: this.folders }, plans);
  }

  private get folders(): DeviceFile['agents'] {
    return Object.fromEntries(
      entriesOf(this.places).map(([agent, { home, skills }]) => [agent, { home, skills }]),
    );
  }

  private plan(): AgentPlan[] {
    const { agents } = readRecord(this.session.dataDir);
    return entriesOf(this.places).map(([agent, place]) =>
      planSetup(new AgentFiles(agent, place), this.server.url, this.launcher, agents[agent]),
    );
  }

  private isSameAsDevice(identity: Identity): boolean {
    return this.device?.url === this.server.url && isSamePerson(identity, this.device);
  }

  /** A device of a key that has been rotated would end with that key. */
  private keepsDevice(identity: Identity): boolean {
    return this.isDeviceAlive && this.isSameAsDevice(identity) && identity.key.id === this.device?.person.id;
  }

  private async assertNoSwitch(identity: Identity | undefined): Promise<void> {
    const { device, server, input } = this;
    if (input.switch) return;
    if (device && (identity ? !this.isSameAsDevice(identity) : device.url !== server.url)) {
      const other = identity
        ? `${identity.key.name} in the org ${identity.org.slug} at ${server.url}`
        : server.url;
      throw new Failure(
        'other_device',
        `This machine is set up for ${describe(device)}, and this is for ${other}. Nothing was changed. ` +
          'Add --switch to undo that set-up first.',
      );
    }
    await claimFolders(this.session, this.places, server, identity, { evicts: false });
  }

  /** The credential is saved at once, so that whatever fails later, it can be used again or revoked. */
  private async enrol(signIn: SignIn): Promise<DeviceFile> {
    const { session, server, choices } = this;
    const { dataDir } = session;
    await this.assertNoSwitch(signIn);
    const claim = () => claimFolders(session, this.places, server, signIn, { evicts: true });
    if (this.device && this.keepsDevice(signIn)) {
      await claim();
      return { ...this.device, ...choices };
    }

    const { devices } = clientFor(server, { token: signIn.token }).org(signIn.org.slug);
    const { id, token, org, person } = await devices.enrol({ name: hostname().slice(0, 200) || 'unknown' });
    const earlier = this.isSameAsDevice(signIn) ? this.device : undefined;
    const device = {
      url: server.url,
      org: org.slug,
      id,
      token,
      person,
      agents: { ...this.folders, ...earlier?.agents },
      ...choices,
    };
    try {
      if (this.device && !earlier) await new Undo(session).run();
      await withRecord(dataDir, async () => {
        await claim();
        // Another run may have enrolled meanwhile, and its credential is about to be lost.
        const replaced = readDevice(dataDir);
        saveDevice(dataDir, device);
        rmSync(statusPath(dataDir), { force: true });
        if (replaced) await revoke(session, replaced);
      });
    } catch (error) {
      await revoke(session, device);
      throw error;
    }
    return device;
  }

  /** The client comes first, as hooks call it from the moment that they are written. */
  private async configure(device: DeviceFile): Promise<AgentPlan[]> {
    const { session, server } = this;
    const { dataDir } = session;
    await installClient(session, server);
    // Agents write these files too, and the person may have taken minutes to sign in.
    const plans = this.plan();
    const record = readRecord(dataDir);
    for (const plan of plans) {
      if (plan.former) writePlan(plan.former);
      record.agents[plan.agent] = plan.record;
      record.folders = [...new Set([...record.folders, ...foldersToMake(plan)])];
      saveRecord(dataDir, record);
      writePlan(plan);
    }
    const agents = leaving(device.agents, this.folders);
    if (entriesOf(agents).length > 0) await removeSkills(session, { ...device, agents });
    saveDevice(dataDir, { ...device, agents: this.folders });
    return plans;
  }

  private async sync(device: DeviceFile, plans: AgentPlan[]): Promise<SetupResult> {
    const { dataDir, terminal } = this.session;
    const { folders } = await terminal.progress('Syncing your skills', null, () =>
      keepCurrent(this.session, device, { spool: spoolState(dataDir) }),
    );
    const faults = inspectAgents(dataDir, device.org);
    const agents = plans.map(({ agent, settings: { place }, changes }) => {
      const { report, problem } = folders.find(({ dir }) => dir === place.skills) ?? {};
      const obstacle = report && obstacleIn(place.skills, report.items);
      const unsynced = { part: 'skills', kind: 'missing', fix: 'The next session tries again.' } as const;
      return {
        agent,
        skills: place.skills,
        skillCount:
          report?.items.filter(({ status }) => ['added', 'updated', 'unchanged'].includes(status)).length ??
          0,
        files: changes,
        faults: [...(faults[agent] ?? []), ...(problem ? [{ ...unsynced, detail: problem.detail }] : [])],
        warnings: report
          ? [
              ...warningsOf(report),
              ...(obstacle ? [`${obstacle} To get the org's, move yours elsewhere.`] : []),
            ]
          : [],
      };
    });
    const { url: server, org, person, id: deviceId, visibility } = device;
    const ok = agents.every((each) => each.faults.every(({ kind }) => kind === 'twice'));
    return { ok, server, org, person, deviceId, client: this.launcher.client, visibility, agents };
  }
}

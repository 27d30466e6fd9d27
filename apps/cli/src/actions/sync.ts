import type { Action, InputOf } from '../commands/action.js';
import { readDevice, type DeviceFile } from '../device/device-file.js';
import { keepCurrent } from '../device/upkeep.js';
import { upkeepView } from '../device/upkeep-view.js';
import { UsageError } from '../failure.js';
import type { Session } from '../session.js';
import type { SyncReport } from '../sync/report.js';
import { FolderSync } from '../sync/folder-sync.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import { folderOf } from '../sync/target.js';
import { syncView, warningsOf } from '../sync/view.js';
import { watch } from '../sync/watch.js';

const DEFAULT_INTERVAL = 30;
const LONGEST_INTERVAL = 86_400;

async function syncDevice(session: Session, device: DeviceFile, input: InputOf<'sync'>): Promise<void> {
  const { terminal } = session;
  if (input.check || input.watch || input.user || Object.values(session.scope).some(Boolean))
    throw new UsageError('These options need a folder. Name it with --dir <folder> or --agent <name>.');
  const upkeep = await keepCurrent(session, device, { force: input.force, switch: input.switch });
  const { folders, faults, problem, status } = upkeep;
  terminal.result(upkeep, upkeepView);
  for (const warning of folders.flatMap(({ report }) => (report ? warningsOf(report) : [])))
    terminal.warn(warning);
  const problems = [problem, ...folders.map((folder) => folder.problem)];
  const errors = new Set([...problems.flatMap((each) => each?.detail ?? []), ...faults]);
  for (const error of errors) terminal.error(error);
  if (status.notice) terminal.note(status.notice);
  if (errors.size > 0 || folders.some(({ report }) => !report?.inSync)) session.exitCode = 1;
}

export const sync: Action<'sync'> = async (session, input) => {
  const { terminal } = session;
  const { interval: seconds = DEFAULT_INTERVAL } = input;
  if (input.interval && !input.watch) throw new UsageError('--interval needs --watch.');
  if (seconds > LONGEST_INTERVAL) throw new UsageError(`--interval may be ${LONGEST_INTERVAL} at most.`);

  const device = input.dir === undefined && !input.agent && readDevice(session.dataDir);
  if (device) return syncDevice(session, device, input);

  const folder = new SyncedFolder(folderOf(input, session.env));
  const once = (signal?: AbortSignal) => new FolderSync(session, folder, { ...input, signal }).start();
  const print = (report: SyncReport) => {
    terminal.result(report, syncView);
    for (const warning of warningsOf(report)) terminal.warn(warning);
  };
  if (input.watch) return watch({ terminal, seconds, sync: once, print });

  const report = await once();
  print(report);
  if (!report.inSync) session.exitCode = 1;
};

import { dirname } from 'node:path';
import type { Launcher } from '#libs/shared/client';
import type { DeviceAgent } from '#libs/shared/contracts';
import { AgentFiles, type Part } from './agent-files.js';
import { rateFiles, rateFilesToRemove, type WholeFile } from './rate-files.js';
import type { AgentRecord } from './record.js';
import { assertWritable, missingFolders, targetOf, writeSettingsText } from './settings-disk.js';
import { SettingsFile, unordered } from './settings-file.js';

export interface FileChange {
  path: string;
  change: 'create' | 'edit' | 'delete' | 'none';
  /** What it will hold for Skillhive. */
  parts: (Part['name'] | 'rate')[];
  /** Whether entries that were there make way, until an undo. */
  replaces: boolean;
}

/** The new text of one agent's files. Making it reads and checks them all, and changes nothing. */
export interface AgentPlan {
  agent: DeviceAgent;
  settings: AgentFiles;
  /** The command with which a person rates a turn. */
  command: WholeFile[];
  changes: FileChange[];
  /** Undefined for an undo. */
  record?: AgentRecord;
  /** If the agent's folder has moved: the undo of the one before. */
  former?: AgentPlan;
}

function changeOf(
  { original, text }: Pick<WholeFile, 'original' | 'text'>,
  isChanged: boolean,
): FileChange['change'] {
  if (!isChanged) return 'none';
  return original === undefined ? 'create' : text === undefined ? 'delete' : 'edit';
}

function planOf(settings: AgentFiles, parts: Part[], record?: AgentRecord): AgentPlan {
  const { agent, place } = settings;
  const command = record ? rateFiles(agent, place.home) : rateFilesToRemove(agent, place.home);
  const changes = settings.files.flatMap((file): FileChange[] => {
    const names = parts.filter((part) => part.file === file).map(({ name }) => name);
    if (file.isChanged) assertWritable(file.path);
    const replaces = !!file.record?.displaced.length;
    return file.isChanged || names.length > 0
      ? [{ path: file.path, change: changeOf(file, file.isChanged), parts: names, replaces }]
      : [];
  });
  for (const file of command) {
    const { path, original, text } = file;
    if (text !== original) assertWritable(path);
    changes.push({
      path,
      change: changeOf(file, text !== original),
      parts: record ? ['rate'] : [],
      replaces: false,
    });
  }
  return { agent, settings, command, changes, record };
}

const saysTheSame = (file: SettingsFile) =>
  !file.isChanged || unordered(file.settings) === unordered(new SettingsFile(file.path).settings);

export function planUndo(agent: DeviceAgent, { place, files }: AgentRecord): AgentPlan {
  const settings = new AgentFiles(agent, place);
  settings.takeBack(files);
  return planOf(settings, []);
}

/** It starts from the files as an undo would leave them, so a second run adds nothing twice. */
export function planSetup(
  settings: AgentFiles,
  server: string,
  launcher: Launcher,
  earlier?: AgentRecord,
): AgentPlan {
  const { agent, place, managed } = settings;
  const hasMoved = !!earlier && earlier.place.home !== place.home;
  settings.takeBack(earlier && !hasMoved ? earlier.files : []);
  settings.displacePasted(server);
  const parts: Part[] = [];
  for (const part of settings.parts(launcher)) {
    for (const entry of part.entries) part.file.ensure(entry);
    parts.push(part);
  }
  if (earlier && !hasMoved && settings.files.every(saysTheSame)) {
    const untouched = new AgentFiles(agent, place, managed);
    return planOf(untouched, [...untouched.parts(launcher)], { place, launcher, files: earlier.files });
  }
  const plan = planOf(settings, parts, {
    place,
    launcher,
    files: settings.files.flatMap((file) => file.record ?? []),
  });
  if (!hasMoved) return plan;
  const former = planUndo(agent, earlier);
  return { ...plan, former, changes: [...former.changes, ...plan.changes] };
}

export const foldersToMake = ({ settings, changes }: AgentPlan): string[] =>
  [settings.place.skills, ...changes.map(({ path }) => dirname(targetOf(path)))].flatMap(missingFolders);

export function writePlan({ settings, command }: AgentPlan): void {
  for (const file of settings.files) if (file.isChanged) writeSettingsText(file.path, file.text);
  for (const { path, original, text } of command) if (text !== original) writeSettingsText(path, text);
}

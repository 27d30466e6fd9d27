import { realpathSync, statSync } from 'node:fs';
import { identifyCopy } from '../device/copy-identity.js';
import { readLine } from '../transcripts/entry.js';
import { linesOf } from '../transcripts/files.js';
import { TranscriptReader } from '../transcripts/reader.js';
import { subagentsOf } from '../transcripts/subagents.js';
import { isAddressed, type SkillLoad, type Turn } from '../transcripts/turn.js';
import type { TranscriptMark } from './event.js';

/** An agent may write a turn's first lines before it runs the hook. */
const LOOK_BACK_BYTES = 1 << 20;
const COMPARED_CHARACTERS = 200;

/** Reads only the part of the file in which the turn lies. Undefined if it is not there, or not yet. */
export async function readTurn(id: string, { path, size }: TranscriptMark): Promise<Turn | undefined> {
  const reader = new TranscriptReader();
  const found: Turn[] = [];
  try {
    if (!statSync(path).isFile()) return undefined;
    for await (const text of linesOf(path, Math.max(0, size - LOOK_BACK_BYTES))) {
      found.push(...reader.read(readLine(text)).filter((turn) => turn.id === id));
      if (found.some(isAddressed)) break;
    }
  } catch {
    return undefined;
  }
  found.push(...reader.end().filter((turn) => turn.id === id));
  // A command that Claude Code answers itself shares its id with the next prompt.
  return found.find(isAddressed) ?? found.at(-1);
}

export async function findTurn(id: string, mark: TranscriptMark): Promise<Turn | undefined> {
  const turn = await readTurn(id, mark);
  return turn && (await subagentsOf(mark.path, turn.startedAt))(turn);
}

/** Agents write their last lines after the hook has run. */
export const isWrittenOut = (hooked: Turn, written: Turn | undefined): boolean =>
  !!written && !written.isOpen && written.answer.includes(hooked.answer.slice(-COMPARED_CHARACTERS));

function realPathOf(folder = ''): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return folder;
  }
}

/**
 * The hook found each copy by the agent's rules, and the transcript names the folder that it took. They differ
 * when a session goes on with a plugin's old files, or the person chose among skills of one name.
 */
function loadsOf(hooked: SkillLoad[], written: SkillLoad[]): SkillLoad[] {
  const foldersOf = (loads: SkillLoad[]) => new Set(loads.map(({ folder }) => folder && realPathOf(folder)));
  const [seen, taken] = [foldersOf(hooked), foldersOf(written)];
  const missed = written.filter(({ folder }) => folder && !seen.has(realPathOf(folder)));
  const isWrong = ({ name, folder }: SkillLoad) =>
    !!folder && !taken.has(realPathOf(folder)) && missed.some((load) => load.name === name);
  return [
    ...hooked.filter((load) => !isWrong(load)),
    ...missed.map(({ name, at, folder = '' }) => ({
      name,
      at,
      folder,
      overMcp: false,
      copy: identifyCopy(folder),
    })),
  ];
}

/** Adds what no event tells. */
export function withTranscript(hooked: Turn, written: Turn | undefined): Turn {
  if (!written) return hooked;
  return {
    ...hooked,
    answer: hooked.answer || written.answer,
    model: written.model ?? hooked.model,
    tokens: written.tokens ?? hooked.tokens,
    steps: written.steps,
    earlier: written.earlier,
    reported: hooked.reported ?? written.reported,
    isInterrupted: hooked.isInterrupted ?? written.isInterrupted,
    isFaulted: hooked.isFaulted ?? written.isFaulted,
    endedAt: Math.max(hooked.endedAt, written.endedAt),
    tools: new Set([...written.tools, ...hooked.tools]),
    skills: loadsOf(hooked.skills, written.skills),
    hasReply: hooked.hasReply || written.hasReply,
  };
}

import type { RunsClient } from '#libs/shared/client';
import { RUNS_KEPT_FOR_DAYS, TURN_ABANDONED_AFTER_MS, type Run } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { messageOf } from '../failure.js';
import { readLine, type Line } from './entry.js';
import { linesOf } from './files.js';
import { TranscriptReader } from './reader.js';
import { repositoryAt } from './repository.js';
import { runOf, RUNS_PER_REQUEST } from './run.js';
import { subagentsOf } from './subagents.js';
import type { Turn } from './turn.js';
import type { PastVersions } from './versions.js';

export type SkipReason =
  'duplicate' | 'reported' | 'expired' | 'running' | 'no_reply' | 'no_prompt' | 'aside';

export interface ImportSummary {
  dryRun: boolean;
  files: number;
  /** In a dry run, those that would be sent. */
  imported: number;
  /** Of those, how many went without text because it held a secret. */
  withheld: number;
  /** Of those, how many count for a skill. */
  withSkills: number;
  skipped: Partial<Record<SkipReason, number>>;
  /** `failed`: nothing or not all of the file could be read. Else only some of its lines could not. */
  problems: { path: string; reason: string; failed: boolean }[];
}

/** Absent in a dry run. */
export interface Destination {
  runs: RunsClient;
  versions: PastVersions;
}

function reasonToSkip(turn: Turn, now: number): SkipReason | undefined {
  // Its id would count once, and so shut out the whole turn when that has ended.
  if (turn.isOpen && turn.endedAt > now - TURN_ABANDONED_AFTER_MS) return 'running';
  if (turn.prompt === undefined) return 'no_prompt';
  if (!turn.hasReply && turn.outcome !== 'aborted') return 'no_reply';
  if (turn.isReported) return 'reported';
  return turn.endedAt <= now - RUNS_KEPT_FOR_DAYS * 86_400_000 ? 'expired' : undefined;
}

type LineCounts = Record<Line['kind'], number>;

/** `format` names the other program that wrote some of the lines, if it is known. */
function problemOf(
  lines: LineCounts,
  format: string | undefined,
): { reason: string; failed: boolean } | undefined {
  const unread = lines.unreadable + lines.foreign;
  const isTranscript =
    lines.message + lines.codex > 0 || (lines.bookkeeping + lines.aside > 0 && unread === 0);
  if (isTranscript) {
    const cause = format ? `, as they are from ${format}` : '';
    const reason = `${unread} of its lines could not be read${cause}. The others were.`;
    return unread > 0 ? { reason, failed: !!format } : undefined;
  }
  if (unread + lines.unknown === 0) return undefined;
  const reason = format
    ? `This is ${format}. Only the sessions of Claude Code and Codex can be imported, which are in ~/.claude/projects and ~/.codex/sessions.`
    : 'This is no Claude Code transcript or Codex session, either of which has one JSON message on each line.';
  return { reason, failed: true };
}

/** Reads transcripts one line at a time, and sends their turns as runs. */
export class TranscriptImport {
  private readonly summary: ImportSummary;
  private readonly seen = new Set<string>();
  private readonly repositories = new Map<string, string>();
  private waiting: Run[] = [];

  constructor(
    private readonly common: Pick<Run, 'agentId' | 'person' | 'visibility'>,
    private readonly destination?: Destination,
    private readonly workspaceIs: 'repository' | 'folder' = 'repository',
  ) {
    const counts = { files: 0, imported: 0, withheld: 0, withSkills: 0 };
    this.summary = { dryRun: !destination, ...counts, skipped: {}, problems: [] };
  }

  async add(path: string): Promise<void> {
    this.summary.files++;
    const withSubagents = await subagentsOf(path);
    for await (const turn of this.turnsIn(path)) {
      // A resumed session repeats the turns of the one that it continues.
      const reason = this.seen.has(turn.id) ? 'duplicate' : reasonToSkip(turn, Date.now());
      if (turn.asides > 0) this.skip('aside', turn.asides);
      if (reason) {
        this.skip(reason);
        continue;
      }
      this.seen.add(turn.id);
      const skills = await this.destination?.versions.of(turn.skills);
      const run = runOf({ ...withSubagents(turn), repository: this.workspaceOf(turn) }, skills, 'transcript');
      this.waiting.push({ ...run, ...this.common });
      if (this.waiting.length >= RUNS_PER_REQUEST) await this.send();
    }
  }

  async finish(): Promise<ImportSummary> {
    if (this.waiting.length > 0) await this.send();
    return this.summary;
  }

  private workspaceOf({ cwd, repository }: Turn): string | undefined {
    if (this.workspaceIs === 'folder') return cwd;
    return (
      repository ?? ((cwd && getOrInsert(this.repositories, cwd, () => repositoryAt(cwd) ?? '')) || undefined)
    );
  }

  private async *turnsIn(path: string): AsyncGenerator<Turn> {
    const reader = new TranscriptReader();
    const lines: LineCounts = {
      message: 0,
      codex: 0,
      aside: 0,
      bookkeeping: 0,
      foreign: 0,
      unknown: 0,
      unreadable: 0,
    };
    let format: string | undefined;
    try {
      for await (const text of linesOf(path)) {
        const line = readLine(text);
        if (line) lines[line.kind]++;
        if (line?.kind === 'foreign') format ??= line.format;
        if (line?.kind === 'aside') this.skip('aside');
        const ended = reader.read(line);
        if (ended) yield ended;
      }
    } catch (error) {
      this.summary.problems.push({ path, reason: messageOf(error), failed: true });
      return;
    }
    yield* reader.end();
    const problem = problemOf(lines, format);
    if (problem) this.summary.problems.push({ path, ...problem });
  }

  private async send(): Promise<void> {
    const runs = this.waiting;
    this.waiting = [];
    const receipt = await this.destination?.runs.report(runs);
    for (const [index, { heldSecret, skills }] of runs.entries()) {
      const status = receipt?.items[index]?.status ?? 'recorded';
      if (status !== 'recorded') {
        this.skip(status === 'revised' ? 'duplicate' : status);
        continue;
      }
      this.summary.imported++;
      if (heldSecret) this.summary.withheld++;
      if (skills?.length) this.summary.withSkills++;
    }
  }

  private skip(reason: SkipReason, amount = 1): void {
    this.summary.skipped[reason] = (this.summary.skipped[reason] ?? 0) + amount;
  }
}

import { redact } from '#libs/formats/audit';
import { outweighs, verdictOn, type Verdict } from '#libs/formats/evidence';
import type { RunsClient } from '#libs/shared/client';
import {
  RUN_TEXT_CHARACTERS,
  RUNS_KEPT_FOR_DAYS,
  TURN_ABANDONED_AFTER_MS,
  type Basis,
  type Outcome,
  type Run,
} from '#libs/shared/contracts';
import { getOrInsert, truncate } from '#libs/shared/kernel';
import { messageOf } from '../failure.js';
import type { Session } from '../session.js';
import { readLine, type Line } from './entry.js';
import { linesOf } from './files.js';
import { TranscriptReader } from './reader.js';
import { repositoryAt } from './repository.js';
import { runOf, RUNS_PER_REQUEST } from './run.js';
import { subagentsOf } from './subagents.js';
import type { Turn } from './turn.js';
import { PastVersions } from './versions.js';

export type SkipReason =
  'duplicate' | 'reported' | 'expired' | 'running' | 'no_reply' | 'no_prompt' | 'aside';

/** Only a shared turn has `steps` and `task`, as only then do they leave. */
export interface ListedTurn extends Pick<Run, 'steps' | 'task'> {
  prompt: string;
  outcome: Outcome;
  basis: Basis | null;
}

export interface ImportSummary {
  dryRun: boolean;
  files: number;
  /** In a dry run, those that would be sent. */
  imported: number;
  /** Of those, how many went without text because it held a secret. */
  withheld: number;
  /** Of those, how many count for a skill. */
  withSkills: number;
  /** Of those, how many have each outcome. */
  outcomes: Partial<Record<Outcome, number>>;
  /** Runs that the server had, and whose outcome now rests on weightier evidence. */
  revised: number;
  /** Only in a dry run: each turn that has ended, also if it is too old to send or the agent has reported it. */
  turns?: ListedTurn[];
  skipped: Partial<Record<SkipReason, number>>;
  /** `failed`: nothing or not all of the file could be read. Else only some of its lines could not. */
  problems: { path: string; reason: string; failed: boolean }[];
}

/** Absent in a dry run. */
export interface Destination {
  runs: RunsClient;
  versions: PastVersions;
}

export async function destinationOf(session: Session): Promise<Destination> {
  const { slug } = (await (await session.member()).client.whoami()).org;
  const org = await session.org(slug);
  return { runs: org.runs, versions: new PastVersions(org, slug) };
}

export function reasonToSkip(turn: Turn, now: number): SkipReason | undefined {
  // Its id would count once, and so shut out the whole turn when that has ended.
  if (turn.isOpen && turn.endedAt > now - TURN_ABANDONED_AFTER_MS) return 'running';
  if (turn.prompt === undefined) return 'no_prompt';
  if (!turn.hasReply && !turn.isInterrupted) return 'no_reply';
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
  private readonly seen = new Map<string, Partial<Verdict>>();
  private readonly listed = new Map<string, Verdict & Omit<ListedTurn, 'basis'>>();
  private readonly repositories = new Map<string, string>();
  private waiting: Run[] = [];

  constructor(
    private readonly common: Pick<Run, 'agentId' | 'person' | 'visibility'>,
    private readonly destination?: Destination,
    private readonly workspaceIs: 'repository' | 'folder' = 'repository',
  ) {
    const counts = { files: 0, imported: 0, withheld: 0, withSkills: 0, outcomes: {}, revised: 0 };
    this.summary = { dryRun: !destination, ...counts, skipped: {}, problems: [] };
  }

  async add(path: string): Promise<void> {
    this.summary.files++;
    const withSubagents = await subagentsOf(path);
    for await (const turn of this.turnsIn(path)) {
      if (turn.asides > 0) this.skip('aside', turn.asides);
      // A resumed session repeats the turns of the one that it continues, and may tell how the last of them went.
      const earlier = this.seen.get(turn.id);
      const isRepeat = earlier && !outweighs(verdictOn(turn), earlier);
      const reason = isRepeat ? 'duplicate' : reasonToSkip(turn, Date.now());
      if (!this.destination && (!reason || reason === 'expired' || reason === 'reported')) this.list(turn);
      if (reason) {
        this.skip(reason);
        continue;
      }
      const skills = await this.destination?.versions.of(turn.skills);
      const run = runOf(
        { ...withSubagents(turn), repository: this.workspaceOf(turn) },
        skills,
        'transcript',
        this.stepsSince,
      );
      this.seen.set(turn.id, { basis: run.basis, ratedAt: run.ratedAt });
      if (earlier && !this.destination) this.skip('duplicate');
      else this.waiting.push({ ...run, ...this.common });
      if (this.waiting.length >= RUNS_PER_REQUEST) await this.send();
    }
  }

  async finish(): Promise<ImportSummary> {
    if (this.waiting.length > 0) await this.send();
    if (this.destination) return this.summary;
    const turns = [...this.listed.values()].map(({ prompt, outcome, basis = null, task, steps }) => ({
      prompt,
      outcome,
      basis,
      task,
      steps,
    }));
    return { ...this.summary, turns };
  }

  private get stepsSince(): number | undefined {
    return this.common.visibility === 'shared' ? 0 : undefined;
  }

  private list(turn: Turn): void {
    const [verdict, earlier] = [verdictOn(turn), this.listed.get(turn.id)];
    if (earlier && !outweighs(verdict, earlier)) return;
    const { text } = redact((turn.prompt ?? '').slice(0, 8 * RUN_TEXT_CHARACTERS));
    const { task, steps } =
      this.stepsSince === undefined ? {} : runOf(turn, [], 'transcript', this.stepsSince);
    this.listed.set(turn.id, {
      prompt: truncate(text, RUN_TEXT_CHARACTERS),
      ...verdict,
      task,
      steps,
    });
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
      notification: 0,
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
        yield* reader.read(line);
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
    for (const [index, { heldSecret, skills, outcome = 'unknown' }] of runs.entries()) {
      const status = receipt?.items[index]?.status ?? 'recorded';
      if (status !== 'recorded') {
        if (status === 'revised') this.summary.revised++;
        else this.skip(status);
        continue;
      }
      this.summary.imported++;
      this.summary.outcomes[outcome] = (this.summary.outcomes[outcome] ?? 0) + 1;
      if (heldSecret) this.summary.withheld++;
      if (skills?.length) this.summary.withSkills++;
    }
  }

  private skip(reason: SkipReason, amount = 1): void {
    this.summary.skipped[reason] = (this.summary.skipped[reason] ?? 0) + amount;
  }
}

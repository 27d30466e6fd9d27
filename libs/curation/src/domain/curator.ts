import type { LeftAlone, Lifecycle, Thresholds } from '#libs/contracts';
import { evolveLedger } from './ledger.js';
import type { SkillCurated } from './events.js';
import { isoOf, lastActivityOf, usageOf, type Facts } from './usage.js';

export interface Circumstances extends Thresholds {
  runId: string;
  now: number;
  /** The last load of any skill in the org. */
  lastLoadInOrg: number | null;
}

/** Empty for a skill that is as it should be. */
export interface Ruling {
  event?: SkillCurated;
  leftAlone?: LeftAlone;
}

function excuseOf(
  facts: Facts,
  automation: string | undefined,
  { lastLoadInOrg }: Circumstances,
): Pick<LeftAlone, 'reason' | 'detail'> | undefined {
  if (facts.pinned) return { reason: 'pinned', detail: 'It is pinned.' };
  if (automation !== undefined)
    return { reason: 'automation', detail: `The automation ${automation} names it.` };
  const [idleSince, downloadedAt] = [lastActivityOf(facts), facts.lastDownloadedAt];
  if (downloadedAt === null || downloadedAt < idleSince || (lastLoadInOrg ?? 0) > idleSince) return undefined;
  return {
    reason: 'unreported_use',
    detail: `It was downloaded on ${isoOf(downloadedAt).slice(0, 10)}, and the org has reported no loads since ${isoOf(idleSince).slice(0, 10)}, so it may be in use.`,
  };
}

/** The curator's rules for one skill. `automation` is one that names it, if any does. */
export function decideCuration(
  facts: Facts,
  automation: string | undefined,
  circumstances: Circumstances,
): Ruling {
  if (!facts.agentAuthored || facts.state !== 'active') return {};
  const { scope, key } = facts;
  const { runId, now, staleAfterDays, archiveAfterDays } = circumstances;
  const usage = usageOf(facts, circumstances, now);
  const { lifecycle: from, idleDays, lastActivityAt, lastLoadedAt, loadCount } = usage;
  const to: Lifecycle =
    idleDays >= archiveAfterDays ? 'archived' : idleDays >= staleAfterDays ? 'stale' : 'active';

  const excuse = to === 'active' ? undefined : excuseOf(facts, automation, circumstances);
  if (excuse) return { leftAlone: { name: key, scope, ...excuse } };
  if (from === to || facts.pinned) return {};
  const evidence = { idleDays, lastActivityAt, lastLoadedAt, loadCount, staleAfterDays, archiveAfterDays };
  return { event: { type: 'SkillCurated', scope, key, from, to, evidence, runId } };
}

export function afterRuling(facts: Facts, { event }: Ruling, now: number): Facts {
  if (!event) return facts;
  const ledger = evolveLedger(facts.ledger, event, now) ?? facts.ledger;
  return { ...facts, ledger, state: event.to === 'archived' ? 'archived' : facts.state };
}

import type { VersionEventKind } from '#libs/shared/contracts';
import type { Stamp } from '#libs/shared/kernel';
import type { Revision, SkillEvent } from './events.js';
import type { SkillHistory } from './history.js';

/** A person's word on a version. Each may come with a reason. */
export const DECISIONS = {
  SkillApproved: 'approved',
  SkillRejected: 'rejected',
  SkillRecalled: 'recalled',
  SkillPurged: 'purged',
} as const satisfies Partial<Record<SkillEvent['type'], VersionEventKind>>;

export type DecisionEvent = SkillEvent & { type: keyof typeof DECISIONS };

/** The types for which `versionEventOf` may give a kind. */
export const VERSION_EVENT_TYPES = [
  ...Object.keys(DECISIONS),
  'SkillHeld',
  'SkillInstalled',
  'SkillSuperseded',
  'SkillRescanned',
];

/** An event that can bring a skill a version. */
export type Versioned = Extract<SkillEvent, { type: 'SkillHeld' | 'SkillInstalled' | 'SkillRenamed' }>;

export const VERSIONED: Versioned['type'][] = ['SkillHeld', 'SkillInstalled', 'SkillRenamed'];

export const revisionsIn = (event: Versioned): Revision[] =>
  event.type === 'SkillRenamed' ? (event.carried?.fallbacks ?? []).map(({ revision }) => revision) : [event];

const isDecision = (event: SkillEvent): event is DecisionEvent => Object.hasOwn(DECISIONS, event.type);

/** What an event means for its version's author. Undefined if nothing, or if another event of its commit says more. */
export function versionEventOf(
  event: SkillEvent,
  { at }: Stamp,
  { versions }: SkillHistory,
): VersionEventKind | undefined {
  if (isDecision(event)) return DECISIONS[event.type];
  const version = 'version' in event ? versions[event.version - 1] : undefined;
  switch (event.type) {
    case 'SkillHeld':
      return 'submitted';
    case 'SkillInstalled':
      return version?.submitted.at === at || event.waiver || !version?.decided ? 'released' : undefined;
    case 'SkillSuperseded':
      return version?.wasReleased || version?.status === 'recalled' ? undefined : 'replaced';
    case 'SkillRescanned':
      return event.verdict === 'block' ? 'blocked' : undefined;
    default:
      return undefined;
  }
}

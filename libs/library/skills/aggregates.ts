import { describeHolder, pluginNameOf, type Scope, type SkillAddress } from '#libs/shared/contracts';
import { streamName, type Aggregate } from '#libs/infra/event-store';
import { toLibraryKey } from '#libs/formats/skill-format';
import { entryOf, type SkillEntry } from './domain/entry.js';
import type { SkillEvent } from './domain/events.js';
import { replaySkill, type SkillHistory } from './domain/history.js';
import { recallRules, type RecallCommand, type RecallEvent } from './domain/recall.js';
import {
  recallAlertRules,
  type AlertCommand,
  type AlertEvent,
  type AlertState,
  type OpenAlert,
} from './domain/recall-alert.js';
import { noSuchSkill } from './domain/refusals.js';
import {
  selectionEntryOf,
  selectionRules,
  type SelectionCommand,
  type SelectionEntry,
  type SelectionEvent,
  type SelectionState,
} from './domain/selection.js';
import { skillRules, type SkillCommand } from './domain/skill.js';
import { SKILL_SUMMARIES } from './domain/summaries.js';

export const skillAggregate: Aggregate<SkillHistory, SkillCommand, SkillEvent, SkillEntry> = {
  ...skillRules,
  kind: 'skill',
  section: 'catalog',
  events: SKILL_SUMMARIES,
  subjectOf: ({ key }) => key,
  subjectKind: 'skill',
  scopeOf: ({ scope }) => scope,
  reasonOf: (event) => ('reason' in event ? event.reason : null),
  // The server releases a version whose last finding was waived, on the word of whoever waived it.
  actorOf: (event) => (event.type === 'SkillInstalled' ? event.waiver?.by : undefined),
  entry: entryOf,
  replay: replaySkill,
};

/** One stream for each digest that was ever recalled. Commands read it; nothing lists it. */
export const recallAggregate: Aggregate<boolean, RecallCommand, RecallEvent> = {
  ...recallRules,
  kind: 'recall',
  section: 'catalog',
  events: {
    DigestRecalled: ({ digest, key }) =>
      `The files ${digest.slice(0, 12)} of ${key} were recalled in the whole org`,
    RecallLifted: ({ digest, key }) => `The recall of the files ${digest.slice(0, 12)} of ${key} was lifted`,
  },
  subjectOf: ({ key }) => key,
  subjectKind: 'skill',
  scopeOf: ({ scope }) => scope,
  reasonOf: ({ reason }) => reason,
  entry: () => null,
};

/** One stream for each digest that was used after a recall. */
export const recallAlertAggregate: Aggregate<AlertState, AlertCommand, AlertEvent, OpenAlert> = {
  ...recallAlertRules,
  kind: 'recall-alert',
  section: 'catalog',
  events: {
    SkillUsedAfterRecall: ({ key, version, deviceId }) =>
      `${key} version ${version} was used after its recall, ${deviceId ? 'on a device' : 'in a run that a key reported'}`,
    SkillAlertDismissed: ({ key, version }) =>
      `The alert for the use of ${key} version ${version} after its recall was dismissed`,
  },
  subjectOf: ({ key }) => key,
  subjectKind: 'skill',
  scopeOf: ({ scope }) => scope,
  reasonOf: (event) => (event.type === 'SkillAlertDismissed' ? event.reason : null),
  entry: ({ open }) => open,
};

/** One stream for each holder. */
export const selectionAggregate: Aggregate<SelectionState, SelectionCommand, SelectionEvent, SelectionEntry> =
  {
    ...selectionRules,
    kind: 'selection',
    section: 'catalog',
    events: {
      SelectionChanged: ({ holder, include }) =>
        include
          ? `The selection of ${describeHolder(holder)} now has ${include.length} selector${include.length === 1 ? '' : 's'}`
          : `The selection of ${describeHolder(holder)} was cleared`,
      // Each skill's own event says it.
      SelectionVersionsChanged: null,
    },
    subjectOf: ({ holder }) => holder,
    scopeOf: ({ holder }) => (holder.startsWith('project:') ? holder : null),
    entry: selectionEntryOf,
  };

/** The widest form of a key. Agents receive it with its dots and underscores as hyphens. */
const STORED_KEY = /^[a-z0-9][a-z0-9._-]{0,63}$/;

export const isStoredKey = (key: string): boolean => STORED_KEY.test(key);

/** Refuses text that can be no key, so that none reaches the database. */
export function skillStreamId(scope: Scope, key: string): string {
  if (!isStoredKey(pluginNameOf(key))) throw noSuchSkill(key);
  return `${scope}/${toLibraryKey(key)}`;
}

export function addressOf(streamId: string): SkillAddress {
  const [scope = '', key = ''] = streamId.split('/');
  return { scope, key };
}

export const streamOf = ({ scope, key }: SkillAddress): string =>
  streamName(skillAggregate, skillStreamId(scope, key));

/** Holds what outlasts any one version: sources, reasons, and the audits of refused uploads. */
export const skillHolder = streamOf;

/** Holds what a purge erases. */
export const versionHolder = (address: SkillAddress, version: number): string =>
  `${skillHolder(address)}@${version}`;

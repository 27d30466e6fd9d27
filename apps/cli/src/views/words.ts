import { isPluginKey, type SkillItem, type Scope } from '#libs/shared/contracts';
import type { Paint, Style } from '../terminal/style.js';

const TONES = {
  green: ['active', 'approved', 'pass', 'current', 'completed', 'passed'],
  yellow: [
    'pending',
    'warn',
    'not_ready',
    'platform_incompatible',
    'silent',
    'outdated',
    'missing',
    'withdrawn',
    'asked',
    'ungraded',
  ],
  red: ['blocked', 'block', 'rejected', 'recalled', 'rolled_back', 'failed'],
};

/** The colour of a state, status, verdict or readiness. */
export const toneOf = (word: string, style: Style): Paint =>
  style[(['green', 'yellow', 'red'] as const).find((colour) => TONES[colour].includes(word)) ?? 'dim'];

export const toned = (word: string, style: Style): string => toneOf(word, style)(word);

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export const shortDigest = (digest: string): string => digest.slice(0, 12);

/** To the second, and still fit for `--as-of`. */
export const shortTime = (time: string | null): string => time?.replace(/\.\d+Z$/, 'Z') ?? '';

export { formatBytes as size } from '#libs/shared/contracts';

/** Empty for the org's own scope, so that a table of such rows drops the column. */
export const narrowScope = (scope: Scope | null): string => (scope && scope !== 'global' ? scope : '');

export const inScope = (scope: Scope): string => narrowScope(scope) && ` in ${scope}`;

export { commandLine, shellWord } from '#libs/shared/client';

export const linesOf = (text: string | null): string[] => (text ? text.trimEnd().split('\n') : []);

/** Such as `3 skills and 1 plugin`. */
export function countKeys(items: readonly { key: string }[]): string {
  const plugins = items.filter(({ key }) => isPluginKey(key)).length;
  const skills = count(items.length - plugins, 'skill');
  if (plugins === 0) return skills;
  return plugins === items.length ? count(plugins, 'plugin') : `${skills} and ${count(plugins, 'plugin')}`;
}

export function statusOf(skill: SkillItem): string {
  const { state, pinned, heldVersion, version, fixed, selected, rollout, holdout } = skill;
  const held = heldVersion !== undefined && heldVersion !== version && `v${heldVersion} held`;
  const behind = fixed && fixed.latest !== version && `fixed at v${version} of ${fixed.latest}`;
  const trial = rollout
    ? `v${rollout.candidate} at ${rollout.percent}%`
    : holdout && `withheld from ${holdout.percent}%`;
  return [state, pinned && 'pinned', trial, held, behind, selected === false && 'not selected']
    .filter(Boolean)
    .join(', ');
}

/** Below a list that a selection has narrowed. */
export const unselectedLines = (unselected = 0): string[] =>
  unselected > 0 ? [`The selection leaves out ${unselected} more, which --all shows.`] : [];

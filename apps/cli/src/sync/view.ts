import { oneLine } from '#libs/shared/kernel';
import type { Style } from '../terminal/style.js';
import { pluginNeedsView } from '../views/plugin-needs.js';
import { count } from '../views/words.js';
import type { Edit } from './drift.js';
import { describeOrigin } from './lock.js';
import type { Status } from './plan.js';
import type { SyncItem, SyncReport } from './report.js';

const NAMED_EDITS = 5;
const NAMED_ADDITIONS = 20;

/** Each status as it reads after a sync, and after a check. */
const WORDS: Record<Status, [done: string, due: string, colour: 'green' | 'yellow' | 'red' | 'dim']> = {
  added: ['added', 'to add', 'green'],
  updated: ['updated', 'to update', 'green'],
  restored: ['restored', 'to restore', 'green'],
  removed: ['removed', 'to remove', 'yellow'],
  edited: ['edited', 'edited', 'yellow'],
  conflict: ['in the way', 'in the way', 'red'],
  failed: ['failed', 'failed', 'red'],
  unchanged: ['unchanged', 'unchanged', 'dim'],
};

function describeEdit({ path, change }: Edit): string {
  if (path === '.') return 'no longer a folder';
  return `${oneLine(path)} ${change === 'mode' ? 'has another mode' : change}`;
}

function describeEdits(edits: Edit[]): string {
  const more = edits.length > NAMED_EDITS ? [`${edits.length - NAMED_EDITS} more`] : [];
  return [...edits.slice(0, NAMED_EDITS).map(describeEdit), ...more].join(', ');
}

function detailOf({ status, version, localVersion, edits, reason, movedTo, withdrawn }: SyncItem): string {
  if (status === 'failed') return reason ?? '';
  if (status === 'conflict') return 'sync did not write it; move it away to receive the served skill';
  if (status === 'edited')
    return describeEdits(edits ?? []) + (version ? '' : ' (no longer selected, and kept for this edit)');
  const versions = [...new Set([localVersion, version])].flatMap((number) => (number ? `v${number}` : []));
  const fate = movedTo ? 'set aside' : withdrawn ? 'to set aside' : 'discarded';
  return versions.join(' → ') + (edits ? ` (${fate}: ${describeEdits(edits)})` : '');
}

export function syncView({ dir, origin, check, items }: SyncReport, style: Style): string[] {
  const wordOf = (status: Status) => WORDS[status][check ? 1 : 0];
  const total = (status: Status) => items.filter((item) => item.status === status).length;
  const unnamed: Status[] = total('added') > NAMED_ADDITIONS ? ['unchanged', 'added'] : ['unchanged'];
  const named = items.filter(({ status }) => !unnamed.includes(status));
  const width = named.reduce((widest, { status }) => Math.max(widest, wordOf(status).length), 0);
  const totals = (Object.keys(WORDS) as Status[])
    .filter(total)
    .map((status) => `${total(status)} ${wordOf(status)}`);
  const served = count(items.filter(({ digest }) => digest).length, 'skill');
  return [
    ...named.map((item) => {
      const word = style[WORDS[item.status][2]](wordOf(item.status).padEnd(width));
      return `${word}  ${style.cyan(item.name)}  ${detailOf(item)}`;
    }),
    `${dir}: ${totals.join(', ') || 'nothing to sync'}.`,
    style.dim(`${served} served by ${describeOrigin(origin)}.`),
    ...pluginNeedsView(items),
    ...(total('edited') > 0
      ? [
          'Local edits are kept. Share one with "skillhive skill install <folder> --force", or discard all with "sync --force".',
        ]
      : []),
  ];
}

/** For copies that the server has stopped serving: those that were set aside, and those that agents can still use. */
export function warningsOf({ items }: SyncReport): string[] {
  return items
    .filter(({ withdrawn, movedTo }) => withdrawn ?? movedTo)
    .map(({ name, status, version, localVersion, movedTo }) => {
      if (status === 'edited' && !movedTo) {
        return (
          `Your edit of ${name} was made to v${localVersion ?? ''}, and v${version ?? ''} is served now. ` +
          'To take that, move your changes out and sync with --force.'
        );
      }
      const instead = version ? ` (v${version} is served instead)` : '';
      const copy = localVersion === version ? `this copy of ${name}` : `${name} v${localVersion ?? ''}`;
      const news = `WITHDRAWN: ${copy} is no longer served${instead}`;
      if (movedTo) return `${news}. Your copy was moved, whole, to ${movedTo}`;
      return `${news}, but agents can still use this copy. Sync again, or delete the folder.`;
    });
}

import type { TriggerQuery } from '#libs/shared/contracts';
import { isFields, isText, textIn, type Fields, type Place } from './document.js';
import { SUITE_LIMITS } from './limits.js';

const QUERY = ['query', 'prompt', 'input', 'text', 'message', 'request', 'question', 'q'];
const LABEL = /^(should|expect(ed|s)?)[-_ ]?(trigger|activate|invoke|load|fire|use)([-_ ]?skill)?$/i;
const POSITIVE = /^(should_?(trigger|activate|fire)|positives?)(_?(queries|cases|prompts))?$/i;
const NEGATIVE =
  /^(should_?(not|nt)_?(trigger|activate|fire)|no_?trigger|negatives?|near_?miss(es)?)(_?(queries|cases|prompts))?$/i;

/** What a name such as `should_not_trigger` says of the queries under it. */
function labelOfName(name: string): boolean | undefined {
  const plain = name.replace(/[- ]/g, '_');
  return NEGATIVE.test(plain) ? false : POSITIVE.test(plain) ? true : undefined;
}

function toLabel(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const word = String(value).toLowerCase();
  if (['true', 'yes', '1', 'trigger'].includes(word)) return true;
  return ['false', 'no', '0'].includes(word) ? false : labelOfName(word);
}

const labelIn = (fields: Fields, names: string[]) =>
  names.map((name) => toLabel(fields[name])).find((label) => label !== undefined);

/** Whether the skill should load for this entry, if it says so outright. */
export function labelOf(fields: Fields): boolean | undefined {
  const opposite = toLabel(fields.should_not_trigger);
  return (
    labelIn(
      fields,
      Object.keys(fields).filter((name) => LABEL.test(name)),
    ) ?? (opposite === undefined ? undefined : !opposite)
  );
}

export function toQuery(query: string, shouldTrigger: boolean, place: Place): TriggerQuery {
  place.limit(query.length, SUITE_LIMITS.queryCharacters, 'characters');
  return { query, shouldTrigger };
}

function readQuery(entry: unknown, place: Place, inherited?: boolean): TriggerQuery {
  const fields = isFields(entry) ? entry : { query: entry };
  const query =
    textIn(fields, QUERY) ?? place.refuse('It has no "query". Write the request that a user would type.');
  const label =
    labelOf(fields) ??
    inherited ??
    labelIn(fields, ['trigger', 'triggers', 'expected', 'expect', 'label', 'type']) ??
    place.refuse('It does not say whether the skill should load. Add "should_trigger": true or false.');
  return toQuery(query, label, place);
}

const isQuery = (value: unknown) => isFields(value) && textIn(value, QUERY) !== undefined;

/** A list of queries, or an object with such lists at any depth: by split, by label, or under any one name. */
export function readQueries(value: unknown, place: Place, inherited?: boolean): TriggerQuery[] {
  if (Array.isArray(value)) {
    return value.flatMap((entry, index) => {
      const isGroup = isFields(entry) && !isQuery(entry) && Array.isArray(entry.queries);
      return isGroup
        ? readQueries(entry, place.at(index), labelOf(entry) ?? inherited)
        : readQuery(entry, place.at(index), inherited);
    });
  }
  if (!isFields(value)) return [];
  return Object.entries(value).flatMap(([name, member]) => {
    const label = labelOfName(name) ?? inherited;
    // Other lists are notes, tags and the like.
    const holdsQueries =
      !Array.isArray(member) ||
      /queries$/i.test(name) ||
      member.some(isQuery) ||
      (label !== undefined && member.some(isText));
    return holdsQueries ? readQueries(member, place.at(name), label) : [];
  });
}

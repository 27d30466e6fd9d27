import { isOutsideAscii, type Readiness } from '#libs/shared/contracts';
import { oneLine, truncate } from '#libs/shared/kernel';

export const DEFAULT_LISTING_BUDGET = 4000;
const MAX_LINE_CHARS = 200;

export type ListingFormat = 'text' | 'xml';

export interface ListedSkill {
  key: string;
  name: string;
  description: string;
  hint: string | undefined;
  readiness: Readiness;
  missing: string[];
  /** The plugin without which it does not work. */
  needsPlugin?: string;
  /** Shown if there is room for it. */
  body?: string;
}

const OPENING = '<available_skills>\n';
const INSTRUCTION = 'When a skill below fits the task, call read_skill with its key before you follow it.\n';
const CLOSING = '</available_skills>';

const escape = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** A skill's text as one line, which can pass neither for another entry nor for markup. */
export const escapedLine = (text: string, maxChars: number): string =>
  escape(truncate(oneLine(text), maxChars));

/** No listing within this budget names more skills. */
export const mostThatFit = (budget: number): number => Math.ceil(budget / '  - k: \n'.length);

const inline = (text: string) => escapedLine(text, MAX_LINE_CHARS);
const bracket = (label: string, text: string) => (text ? ` (${label}: ${text})` : '');
/** A key does not spell a name outside ASCII, which is what the user will say. */
export const nameBracket = (name = ''): string => bracket('name', isOutsideAscii(name) ? inline(name) : '');
const more = (count: number) => (count > 0 ? `  … (+${count} more)\n` : '');

/** Indented past the entries, so that no line of a body can pass for one. */
function indented(body: string): string {
  const lines = escape(body.trim()).split(/[\n\v\f\r\u0085\u2028\u2029]/);
  return lines.map((line) => `      ${line.replace(/[^\P{Cc}\t]/gu, ' ')}\n`).join('');
}

function renderText(
  { key, name, description, hint = '', missing, needsPlugin = '' }: ListedSkill,
  body?: string,
): string {
  const brackets =
    nameBracket(name) +
    bracket('expects', inline(hint)) +
    bracket('missing', inline(missing.join(', '))) +
    bracket('needs plugin', inline(needsPlugin));
  return `  - ${key}: ${inline(description)}${brackets}\n${body ? indented(body) : ''}`;
}

function renderXml(
  { key, name, description, readiness, missing, needsPlugin }: ListedSkill,
  body?: string,
): string {
  const members = {
    name: inline(name),
    description: inline(description),
    location: `skill://${key}/SKILL.md`,
    key,
    activation_state: readiness,
    missing: inline(missing.join(', ')),
    ...(needsPlugin && { needs_plugin: inline(needsPlugin) }),
    ...(body && { body: `\n${indented(body)}    ` }),
  };
  const lines = Object.entries(members).map(([tag, text]) => `    <${tag}>${text}</${tag}>\n`);
  return `  <skill>\n${lines.join('')}  </skill>\n`;
}

/** The least budget with which the text names them all. */
export function lengthOfListing(skills: readonly ListedSkill[]): number {
  const frame = skills.length > 0 ? OPENING + INSTRUCTION + CLOSING : '';
  return skills.reduce((length, skill) => length + renderText(skill).length, frame.length);
}

export interface Listing {
  text: string;
  /** How many skills it names. The rest are counted in its last line. */
  shown: number;
  /** The keys of those whose bodies it holds. */
  loaded: string[];
}

/**
 * Lists skills in the order given, for as long as the whole text fits `budget` characters. It takes no more
 * from `skills` than that needs, so they may be the first of a greater `total`.
 */
export function renderListing(
  skills: Iterable<ListedSkill>,
  budget: number,
  format: ListingFormat = 'text',
  total?: number,
): Listing {
  if (total === undefined) {
    const all = [...skills];
    return renderListing(all, budget, format, all.length);
  }
  const render = format === 'xml' ? renderXml : renderText;
  const fits = (text: string, shown: number) =>
    text.length + more(total - shown).length + CLOSING.length <= budget;

  let text = [OPENING + INSTRUCTION, OPENING].find((opening) => fits(opening, 0));
  if (total === 0 || text === undefined) return { text: '', shown: 0, loaded: [] };
  let shown = 0;
  const loaded: string[] = [];
  for (const skill of skills) {
    const before: string = text;
    const bodies = skill.body && skill.body.length < budget ? [skill.body, undefined] : [undefined];
    const longer: string | undefined = bodies
      .map((body) => before + render(skill, body))
      .find((candidate) => fits(candidate, shown + 1));
    if (longer === undefined) break;
    if (longer !== before + render(skill)) loaded.push(skill.key);
    text = longer;
    shown++;
  }
  return { text: text + more(total - shown) + CLOSING, shown, loaded };
}

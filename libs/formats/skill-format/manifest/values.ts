import { Refusal } from '#libs/shared/kernel';

export const MAX_FRONTMATTER_LENGTH = 65_536;
export const MAX_DEPTH = 32;

/** Fields whose value is a sentence, and so never a list or a map however it is punctuated. */
export const PROSE_FIELDS = new Set(['description', 'when_to_use', 'argument_hint']);
export const FLAG_FIELDS = new Set(['disable_model_invocation', 'user_invocable']);
/** Fields that restrict an agent, and have no value that could safely stand in for theirs. */
const GUARD_FIELDS = new Set(['hooks', 'disallowed_tools']);
/** Fields in which every scalar is text. */
const TEXT_FIELDS = new Set([
  ...PROSE_FIELDS,
  ...['name', 'version', 'author', 'license', 'compatibility', 'tags', 'requires'],
  ...['platforms', 'requires_tools', 'fallback_for_tools', 'required_environment_variables', 'references'],
  ...['allowed_tools', 'arguments', 'paths', 'model', 'agent', 'effort', 'context', 'shell'],
]);
/** Fields that programs consume, where a number must stay one. */
const DATA_FIELDS = new Set(['hooks', 'verification']);

export interface Frontmatter {
  values: Record<string, unknown>;
  advice: string[];
  /** Whether a strict YAML parser reads the same from it. */
  strictYaml: boolean;
}

const squash = (key: string) => key.toLowerCase().replace(/[-_]/g, '');

const KNOWN_FIELDS = new Map([
  ...[...TEXT_FIELDS, ...FLAG_FIELDS, ...GUARD_FIELDS].map((id) => [squash(id), id] as const),
  ['userinvokable', 'user_invocable'],
]);

/** Known keys match in any letter case, with `-`, `_` or nothing between their words. */
export function fieldId(key: string): string {
  return KNOWN_FIELDS.get(squash(key)) ?? key.toLowerCase().replaceAll('-', '_');
}

export const isKnownField = (key: string): boolean => KNOWN_FIELDS.has(squash(key));

/** Whether a skill is whole and safe though the field's YAML cannot be read. */
export const isDispensable = (field: string): boolean => field !== 'description' && !GUARD_FIELDS.has(field);

/** A parsed scalar below the top-level `field`, or its spelling where parsing would lose something. */
export function scalarValue(field: string, parsed: unknown, written: string): unknown {
  if (parsed === null) return null;
  if (typeof parsed === 'string') return storable(parsed);
  if (TEXT_FIELDS.has(field)) return written;
  if (typeof parsed === 'boolean') return parsed;
  if (typeof parsed !== 'number' || !Number.isFinite(parsed) || Object.is(parsed, -0)) return written;
  return String(parsed) === written || DATA_FIELDS.has(field) ? parsed : written;
}

/** Escapes can spell a NUL or half a surrogate pair, neither of which a database takes as JSON. */
export function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

export function parseError(line: number, fault: string): Refusal {
  return new Refusal('parse_error', `SKILL.md, line ${line}: ${fault}.`, { line });
}

export function tooDeep(): Refusal {
  const message = `The frontmatter is nested more than ${MAX_DEPTH} levels deep. Flatten it.`;
  return new Refusal('nesting_too_deep', message, { limit: MAX_DEPTH });
}

export function tooLarge(fault: string): Refusal {
  return new Refusal('frontmatter_too_large', `The frontmatter ${fault}.`, { limit: MAX_FRONTMATTER_LENGTH });
}

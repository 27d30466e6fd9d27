import { isObject, withoutUndefined } from '#libs/shared/kernel';
import type { SkillDocument } from './document.js';
import { Fields } from './fields.js';
import { readPlatforms } from './platforms.js';

/** What Skillhive understands of a frontmatter. It is stored, so it holds only JSON. */
export interface Manifest {
  manifestVersion: 1 | 2;
  name?: string;
  /** Empty if there is none, which is for lint to judge. */
  description: string;
  whenToUse?: string;
  argumentHint?: string;
  version?: string;
  author?: string;
  tags: string[];
  requiresBins: string[];
  requiresConfig: string[];
  /** Empty means any. */
  platforms: string[];
  requiresTools: string[];
  fallbackForTools: string[];
  requiredEnvVars: string[];
  verification?: Record<string, unknown>;
  references: { path?: string; url?: string }[];
  category: string;
  allowedTools: string[];
  arguments: string[];
  disableModelInvocation: boolean;
  userInvocable: boolean;
  model?: string;
  agent?: string;
  effort?: string;
  context?: string;
  shell?: string;
  paths?: string[];
  hooks?: Record<string, unknown>;
}

const DEFAULT_CATEGORY = 'general';

const WORDS = { separator: /[\s,]/ };
/** Programs, tools and variables, which some agents describe in a map each. */
const NAMES = { ...WORDS, ofMap: (item: Fields) => item.text('name') };

/** Refuses nothing: a field that cannot be read counts as absent. With `v2: false` the v2 fields are not looked at. */
export function readManifest(document: SkillDocument, options: { v2?: boolean } = {}): Manifest {
  return examineManifest(document, options).manifest;
}

/** The manifest, with advice on each field that could not be read. */
export function examineManifest(
  document: SkillDocument,
  { v2 = true }: { v2?: boolean } = {},
): { manifest: Manifest; advice: string[] } {
  const fields = new Fields(document.frontmatter);
  const first = readV1(fields);
  const declared = v2 ? readV2(fields) : {};
  const isV2 = Object.keys(declared).length > 0;
  return {
    manifest: isV2 ? { ...first, ...declared, manifestVersion: 2 } : first,
    advice: [...fields.advice],
  };
}

function readV1(fields: Fields): Manifest {
  const requires = (name: string) =>
    fields.map('requires')?.list(name, NAMES) ?? fields.list(`requires.${name}`, NAMES) ?? [];
  const requiresConfig = requires('config');
  return withoutUndefined({
    name: fields.text('name'),
    description: fields.text('description', ' ') ?? '',
    whenToUse: fields.text('when_to_use', '; '),
    argumentHint: fields.text('argument-hint', ' '),
    version: fields.text('version'),
    author: readAuthor(fields),
    tags: fields.list('tags') ?? [],
    requiresBins: requires('bins'),
    requiresConfig,
    allowedTools: fields.list('allowed-tools', WORDS) ?? [],
    arguments: fields.list('arguments', NAMES) ?? [],
    disableModelInvocation: fields.flag('disable-model-invocation', true) ?? false,
    userInvocable: fields.flag('user-invocable', false) ?? true,
    model: fields.text('model'),
    agent: fields.text('agent'),
    effort: fields.text('effort'),
    context: fields.text('context'),
    shell: fields.text('shell'),
    paths: fields.list('paths', { separator: /[,\n]/ }),
    hooks: fields.map('hooks')?.values,
    ...v2Defaults(requiresConfig),
  });
}

function readAuthor(fields: Fields): string | undefined {
  const form = { separator: /\n/, ofMap: (person: Fields) => person.text('name') ?? person.text('email') };
  const names = fields.list('author', form) ?? [];
  return names.length > 0 ? names.join(', ') : undefined;
}

/** What `readManifest` gives with `v2: false`. */
export function withoutV2({ verification, ...manifest }: Manifest): Manifest {
  return { ...manifest, ...v2Defaults(manifest.requiresConfig) };
}

function v2Defaults(requiresConfig: string[]) {
  return {
    manifestVersion: 1 as const,
    platforms: [],
    requiresTools: [],
    fallbackForTools: [],
    requiredEnvVars: [...requiresConfig],
    references: [],
    category: DEFAULT_CATEGORY,
  };
}

function readV2(fields: Fields): Partial<Manifest> {
  // Other tools put what they like in `metadata`; only `metadata.lemon` is ours to judge.
  const lemon = isObject(fields.get('metadata')) ? fields.map('metadata')?.map('lemon') : undefined;
  return withoutUndefined({
    platforms: readPlatforms(fields),
    requiresTools: fields.list('requires_tools', NAMES),
    fallbackForTools: fields.list('fallback_for_tools', NAMES),
    requiredEnvVars: fields.list('required_environment_variables', {
      ...NAMES,
      ofMap: (variable) => (variable.flag('optional', false) ? '' : variable.text('name')),
    }),
    verification: fields.map('verification')?.values,
    references: fields.items('references', /\n/)?.flatMap((item) => readReference(item, fields)),
    category: lemon?.text('category') ?? fields.text('metadata.lemon.category'),
  });
}

function readReference(item: unknown, fields: Fields): Manifest['references'] {
  if (typeof item === 'string') {
    const text = item.trim();
    if (!text) return [];
    return [/^[a-z][a-z0-9+.-]+:\/\//i.test(text) ? { url: text } : { path: text }];
  }
  const entry = fields.within('references', isObject(item) ? item : {});
  const reference = withoutUndefined({ path: entry.text('path'), url: entry.text('url') });
  if (reference.path ?? reference.url) return [reference];
  fields.advise(
    'references',
    'has an item with no target. Give a path, a URL, or a map with "path" or "url"',
  );
  return [];
}

/** What an agent picks a skill by. */
export const summaryOf = ({ description, whenToUse }: Pick<Manifest, 'description' | 'whenToUse'>): string =>
  whenToUse ? `${description} ${whenToUse}` : description;

import { auditUnfinished, inspectBundle, NO_CAPABILITIES, NO_REACH } from '#libs/formats/audit';
import type { Audit, Capabilities, Reach } from '#libs/shared/contracts';
import {
  firstLineOf,
  hooksOfSkill,
  isPluginBundle,
  parseSkillDocument,
  readPlugin,
  readManifest,
  SKILL_FILE,
  unaskedAsPlugin,
  type Bundle,
  type Manifest,
  type PluginManifest,
} from '#libs/formats/skill-format';

export type StoredManifest = Manifest & {
  plugin?: PluginManifest;
  /** Of a skill that has any: the ids of its frontmatter's hooks, and of what runs if it is loaded as a plugin. */
  runs?: { hooks: string[]; asPlugin: string[] };
};

export interface InspectionTask {
  bundle: Bundle;
  /** Whether the fields of the v2 manifest count. */
  v2: boolean;
  /** Default true. */
  requireDescription?: boolean | undefined;
  /** Set after an attempt that ran out of time. */
  skipRules?: boolean;
}

export interface Inspection {
  audit: Audit;
  capabilities: Capabilities;
  reach: Reach;
  /** Absent if the audit blocks. */
  manifest?: StoredManifest;
}

/** Lists describe a plugin by the fields that describe a skill. */
function manifestOfPlugin({ files }: Bundle): StoredManifest {
  const { manifest: plugin, layout } = readPlugin(files);
  const frontmatter = {
    name: plugin.name,
    description: layout.text('description'),
    version: layout.text('version'),
  };
  const manifest = readManifest({
    frontmatter,
    body: '',
    bodyLine: 1,
    advice: [],
    strictYaml: true,
  });
  return { ...manifest, category: layout.text('category') ?? manifest.category, plugin };
}

/** Lint has had its say. Sound v2 fields are kept even while the org ignores them, to count once it does not. */
export function manifestOf(bundle: Bundle): StoredManifest {
  if (isPluginBundle(bundle)) return manifestOfPlugin(bundle);
  const document = parseSkillDocument(
    bundle.files.find(({ path }) => path === SKILL_FILE) ?? new Uint8Array(),
  );
  const manifest = readManifest(document);
  const hooks = hooksOfSkill(bundle.files).map(({ id }) => id);
  const asPlugin = unaskedAsPlugin(bundle.files).map(({ id }) => id);
  return {
    ...manifest,
    description: manifest.description || firstLineOf(document.body),
    ...(hooks.length + asPlugin.length > 0 && { runs: { hooks, asPlugin } }),
  };
}

export function inspect({ bundle, skipRules, ...options }: InspectionTask): Inspection {
  const found = skipRules
    ? { audit: auditUnfinished(bundle, options), capabilities: NO_CAPABILITIES, reach: NO_REACH }
    : inspectBundle(bundle, options);
  return found.audit.verdict === 'block' ? found : { ...found, manifest: manifestOf(bundle) };
}

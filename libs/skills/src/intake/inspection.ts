import { auditBundle, auditFingerprint, auditUnfinished } from '#libs/audit';
import type { Audit } from '#libs/contracts';
import { Refusal } from '#libs/kernel';
import {
  firstLineOf,
  parseSkillDocument,
  readManifest,
  SKILL_FILE,
  type Bundle,
  type Manifest,
  type SkillDocument,
} from '#libs/skill-format';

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
  fingerprint: string;
  /** Absent if the audit blocks. */
  manifest?: Manifest;
}

/** Keeps sound v2 fields even while the org ignores them, so that they count once it turns them on. */
function readFully(document: SkillDocument): Manifest {
  try {
    return readManifest(document);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return readManifest(document, { v2: false });
  }
}

export function manifestOf({ files }: Bundle): Manifest {
  const document = parseSkillDocument(
    files.find(({ path }) => path === SKILL_FILE)?.bytes ?? new Uint8Array(),
  );
  const manifest = readFully(document);
  return { ...manifest, description: manifest.description || firstLineOf(document.body) };
}

export function inspect({ bundle, skipRules, ...options }: InspectionTask): Inspection {
  const audit = (skipRules ? auditUnfinished : auditBundle)(bundle, options);
  const fingerprint = auditFingerprint(bundle.digest, options);
  return audit.verdict === 'block'
    ? { audit, fingerprint }
    : { audit, fingerprint, manifest: manifestOf(bundle) };
}

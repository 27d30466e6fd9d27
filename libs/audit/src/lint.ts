import { posix } from 'node:path';
import type { ErrorCode } from '#libs/contracts';
import { quote, Refusal } from '#libs/kernel';
import {
  parseSkillDocument,
  readManifest,
  readManifestLeniently,
  SKILL_FILE,
  type Bundle,
} from '#libs/skill-format';
import type { FindingList } from './findings.js';
import { redact } from './redact.js';

/** Raise it with any change to lint, or to what the manifest's parser accepts. */
export const LINT_VERSION = 1;
export const LINT_PREFIX = 'lint/';
const ADVISED_DESCRIPTION = 1024;

type Fail = (code: ErrorCode, message: string, line?: number) => void;

/** Reports what makes a bundle no valid skill, and returns advice. */
export function lint(
  bundle: Bundle,
  { v2, requireDescription }: { v2: boolean; requireDescription: boolean },
  findings: FindingList,
): string[] {
  const fail: Fail = (code, message, line = 1) =>
    findings.add({
      rule: LINT_PREFIX + code,
      severity: 'block',
      path: SKILL_FILE,
      line,
      message: redact(message).text,
    });

  const file = bundle.files.find(({ path }) => path === SKILL_FILE);
  if (!file) {
    fail('missing_skill_file', `There is no ${SKILL_FILE}. Add one at the top of the skill's folder.`);
    return [];
  }
  try {
    const document = parseSkillDocument(file.bytes);
    const { description, references } = (requireDescription ? readManifest : readManifestLeniently)(
      document,
      { v2 },
    );
    if (requireDescription && description.trim() === '') {
      fail(
        'missing_description',
        'The frontmatter has no description. Say what the skill does and when to use it.',
      );
    }
    if (document.body.trim() === '') {
      fail(
        'empty_body',
        'Nothing follows the frontmatter. Write the instructions below it.',
        document.bodyLine,
      );
    }
    checkReferences(
      references.flatMap(({ path }) => path ?? []),
      bundle,
      fail,
    );
    return [...document.advice, ...adviseOn(description)].map((advice) => redact(advice).text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fail(error.code, error.message, typeof error.details.line === 'number' ? error.details.line : 1);
    return [];
  }
}

function checkReferences(references: string[], bundle: Bundle, fail: Fail): void {
  const files = new Set(bundle.files.map(({ path }) => path));
  for (const reference of references) {
    const path = posix.normalize(reference.replaceAll('\\', '/')).normalize();
    const shown = quote(redact(reference).text);
    if (/^(?:\.\.(?:\/|$)|\/|~\/|[a-z]:\/)/i.test(path)) {
      fail(
        'reference_path_traversal',
        `The reference ${shown} leaves the skill. Move the file into the skill's folder.`,
      );
    } else if (!files.has(path)) {
      fail(
        'reference_missing',
        `The reference ${shown} names no file of the skill. Add the file, or correct the path.`,
      );
    }
  }
}

function adviseOn(description: string): string[] {
  const { length } = Array.from(description);
  return length > ADVISED_DESCRIPTION
    ? [
        `The description has ${length} characters, and some agents cut it at ${ADVISED_DESCRIPTION}. Shorten it.`,
      ]
    : [];
}

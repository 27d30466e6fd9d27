import { posix } from 'node:path';
import type { ErrorCode } from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import {
  examineManifest,
  isBinary,
  isText,
  notUtf8,
  SKILL_FILE,
  type Bundle,
  type BundleFile,
  type Plugin,
} from '#libs/formats/skill-format';
import type { FindingList } from './findings.js';
import { mustBeText } from './readers/file.js';
import { auditedText, documentOf } from './readers/source.js';
import { redact } from './redact.js';

/** Raise it with any change to lint, or to what the manifest's parser accepts. */
export const LINT_VERSION = 3;
export const LINT_PREFIX = 'lint/';
const ADVISED_DESCRIPTION = 1024;
const MAX_ADVICE = 50;

type Fail = (code: ErrorCode, message: string, line?: number, path?: string) => void;

/** Reports what makes a bundle no valid skill, and returns advice. */
export function lint(
  bundle: Bundle,
  { v2, requireDescription }: { v2: boolean; requireDescription: boolean },
  findings: FindingList,
): string[] {
  const fail: Fail = (code, message, line = 1, path = SKILL_FILE) =>
    findings.add({
      rule: LINT_PREFIX + code,
      severity: 'block',
      path,
      line,
      message: redact(message).text,
    });

  const undecoded = bundle.files.filter(isUndecoded);
  for (const each of undecoded) fail('skill_file_unreadable', notUtf8(each).message, 1, each.path);

  const file = bundle.files.find(({ path }) => path === SKILL_FILE);
  if (!file) {
    fail('missing_skill_file', `There is no ${SKILL_FILE}. Add one at the top of the skill's folder.`);
    return [];
  }
  if (undecoded.includes(file)) return [];
  try {
    const document = documentOf(file);
    const { manifest, advice } = examineManifest(document, { v2 });
    const { description, references } = manifest;
    if (requireDescription && description.trim() === '') {
      fail(
        'missing_description',
        advice.find((note) => note.startsWith('The field "description"')) ??
          'The frontmatter has no description. Say in one text what the skill does and when to use it.',
      );
    }
    if (document.body.trim() === '') {
      fail(
        'empty_body',
        'Nothing follows the frontmatter. Write the instructions below it.',
        document.bodyLine,
      );
    }
    const missing = checkReferences(
      references.flatMap(({ path }) => path ?? []),
      bundle,
      fail,
    );
    return [...document.advice, ...advice, ...missing, ...adviseOn(description)]
      .slice(0, MAX_ADVICE)
      .map((remark) => redact(remark).text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fail(error.code, error.message, typeof error.details.line === 'number' ? error.details.line : 1);
    return [];
  }
}

/** As `lint`, given what reading the plugin came to. */
export function lintPlugin({ files }: Bundle, plugin: Plugin | Refusal, findings: FindingList): string[] {
  const faults = [...files.filter(isUndecoded).map(notUtf8), ...(plugin instanceof Refusal ? [plugin] : [])];
  for (const {
    code,
    message,
    details: { path, line = 1 },
  } of faults) {
    const place = { path: String(path), line: Number(line) };
    findings.add({ rule: LINT_PREFIX + code, severity: 'block', ...place, message: redact(message).text });
  }
  return plugin instanceof Refusal
    ? []
    : plugin.advice.slice(0, MAX_ADVICE).map((advice) => redact(advice).text);
}

/** A file with a recorded encoding was accepted once, and stays so. */
function isUndecoded(file: BundleFile): boolean {
  if (file.encoding || auditedText(file) !== undefined || !mustBeText(file)) return false;
  // What decodes but is full of control characters is for the rules to hold.
  return file.path === SKILL_FILE || !(isText(file) && isBinary(file.bytes));
}

/** Returns advice on those that name no file: other tools list topics or literature in this field. */
function checkReferences(references: string[], bundle: Bundle, fail: Fail): string[] {
  const advice: string[] = [];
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
      advice.push(`The reference ${shown} names no file of the skill. Add the file, or correct the path.`);
    }
  }
  return advice;
}

function adviseOn(description: string): string[] {
  if (description.length <= ADVISED_DESCRIPTION) return [];
  const { length } = Array.from(description);
  return length > ADVISED_DESCRIPTION
    ? [
        `The description has ${length} characters, and some agents cut it at ${ADVISED_DESCRIPTION}. Shorten it.`,
      ]
    : [];
}

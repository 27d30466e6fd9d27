import type { BundleFile } from '#libs/formats/skill-format';
import type { FindingList } from './findings.js';
import type { Content } from './readers/file.js';
import { lineCounter } from './readers/lines.js';
import { RULES } from './rules/index.js';
import type { Rule, Sighting } from './rules/rule.js';
import { encodedTexts } from './text/encoded.js';
import { withoutLookalikes, withoutPadding } from './text/plain.js';
import { Page } from './text/page.js';

/** Applies the rules that judge a file's bytes and words, and not its commands. */
export function scanContent(
  { path, bytes }: BundleFile,
  { isText, raws, readings }: Content,
  findings: FindingList,
): void {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  for (const rule of RULES) {
    const objection = rule.weigh?.(path, buffer, isText);
    if (objection) findings.add({ rule: rule.id, path, line: 1, ...objection });
  }

  const apply = (text: string, look: (rule: Rule, page: Page) => Iterable<Sighting> | undefined) => {
    const page = new Page(path, text);
    const linesBefore = lineCounter(text);
    for (const rule of RULES) {
      for (const { at, ...sighting } of look(rule, page) ?? []) {
        findings.add({ rule: rule.id, path, line: linesBefore(at) + 1, ...sighting });
      }
    }
  };
  for (const raw of raws) apply(raw, (rule, page) => rule.readRaw?.(page));
  for (const reading of readings) {
    const text = withoutLookalikes(withoutPadding(reading));
    apply(text, (rule, page) => rule.read?.(page));
    const encoded = [...encodedTexts(text)].map(({ at, plain }) => ({ at, page: new Page(path, plain) }));
    if (encoded.length === 0) continue;
    apply(text, (rule) =>
      encoded.flatMap(({ at, page }) =>
        [...(rule.read?.(page) ?? [])].map((sighting) => ({ ...sighting, at })),
      ),
    );
  }
}

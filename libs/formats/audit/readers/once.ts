import { getOrInsert } from '#libs/shared/kernel';
import type { Bundle, EncodedFile } from '#libs/formats/skill-format';

const KNOWN = new WeakMap<EncodedFile, Map<unknown, unknown>>();

/** A copy for one audit. What `oncePerAudit` makes of its files is kept as long as the copy, and no longer. */
export function forOneAudit(bundle: Bundle): Bundle {
  if (bundle.files.every((file) => KNOWN.has(file))) return bundle;
  const files = bundle.files.map((file) => ({ ...file }));
  for (const file of files) KNOWN.set(file, new Map());
  return { ...bundle, files };
}

/** Lint, the readers and the summary each need a file's text and its frontmatter. */
export function oncePerAudit<Result>(read: (file: EncodedFile) => Result): (file: EncodedFile) => Result {
  return (file) => {
    const known = KNOWN.get(file);
    return known ? (getOrInsert(known, read, () => read(file)) as Result) : read(file);
  };
}

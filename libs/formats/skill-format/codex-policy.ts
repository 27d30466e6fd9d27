import { isMap, parseDocument, stringify } from 'yaml';
import { isPlainUtf8 } from './binary.js';
import type { BundleFile } from './bundle/bundle.js';
import { decodeKeepingLineEnds } from './text.js';

/** Codex ignores `disable-model-invocation`, and reads the same wish from this file. */
export const CODEX_FILE = 'agents/openai.yaml';

const FOLDER = 'agents';
const SWITCH = 'allow_implicit_invocation';
const POLICY_ALONE = stringify({ policy: { [SWITCH]: false } });
/** Real ones have a few hundred. Parsing takes time with the square of the keys, and runs on the event loop. */
const MAX_MERGED_BYTES = 8192;

/** A large file may come without its bytes. */
type MaybeRead = Pick<BundleFile, 'path'> & Partial<BundleFile>;

/** The author's file with the switch off. Codex would pass over one that it cannot read, so that is replaced. */
function merged({ bytes, encoding }: MaybeRead): Uint8Array {
  if (!bytes || bytes.length > MAX_MERGED_BYTES) return Buffer.from(POLICY_ALONE);
  try {
    const document = parseDocument(decodeKeepingLineEnds({ bytes, encoding }));
    if (document.errors.length > 0 || !isMap(document.contents)) return Buffer.from(POLICY_ALONE);
    const { policy } = document.toJS() as { policy?: unknown };
    const fields = policy?.constructor === Object ? (policy as Record<string, unknown>) : {};
    if (fields[SWITCH] === false && isPlainUtf8(bytes)) return bytes;
    if (isMap(document.get('policy'))) document.setIn(['policy', SWITCH], document.createNode(false));
    else document.set('policy', { ...fields, [SWITCH]: false });
    return Buffer.from(document.toString({ lineWidth: 0 }));
  } catch {
    return Buffer.from(POLICY_ALONE);
  }
}

/** Some disks ignore case, so other spellings give way, as does whatever has the folder's or the file's name. */
function clearOfCodexFile(path: string, taken: ReadonlySet<string>): string {
  const folded = path.toLowerCase();
  if (folded === CODEX_FILE) return CODEX_FILE;
  if (folded === FOLDER || folded.startsWith(`${CODEX_FILE}/`)) {
    let top = `_${FOLDER}`;
    while (taken.has(top)) top = `_${top}`;
    return top + path.slice(FOLDER.length);
  }
  return folded.startsWith(`${FOLDER}/`) ? FOLDER + path.slice(FOLDER.length) : path;
}

/** A skill's files, with the one that keeps Codex from offering it to the model. */
export function withoutImplicitInvocation<File extends MaybeRead>(
  files: readonly File[],
): (File | BundleFile)[] {
  const taken = new Set(files.map(({ path }) => path.toLowerCase().replace(/\/.*/s, '')));
  const placed = files.map((file) => ({ ...file, path: clearOfCodexFile(file.path, taken) }));
  const shipped = placed.find(({ path }) => path === CODEX_FILE);
  const bytes = shipped ? merged(shipped) : Buffer.from(POLICY_ALONE);
  return [...placed.filter((file) => file !== shipped), { path: CODEX_FILE, bytes, executable: false }];
}

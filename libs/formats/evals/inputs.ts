import { posix } from 'node:path';
import { quote } from '#libs/shared/kernel';
import { isFields, isText, listOf, textIn, type Place } from './document.js';
import { SUITE_LIMITS } from './limits.js';

export const CASE_FILES = ['evals/evals.json', 'evals.json'];
const inBothPlaces = (...names: string[]) => names.flatMap((name) => [`evals/${name}`, name]);
export const QUERY_FILES = inBothPlaces('eval_queries.json');
/** The format's own split, and the names that skill-creator's users give. They count only without the above. */
export const OTHER_QUERY_FILES = inBothPlaces('train_queries.json', 'validation_queries.json').concat(
  ['trigger_eval', 'trigger-eval', 'trigger_evals', 'trigger-evals'].map((name) => `evals/${name}.json`),
);
/** Every file that may hold queries. */
export const QUERY_SOURCES = [...CASE_FILES, ...QUERY_FILES, ...OTHER_QUERY_FILES];
const SUITE_FILES = new Set(QUERY_SOURCES);

/** Whether a skill's file belongs to its evals, and so must be kept from an agent under test. */
export function isEvalFile(path: string): boolean {
  const lower = path.toLowerCase();
  return lower.startsWith('evals/') || SUITE_FILES.has(lower);
}

/** What decides these commands' results: the files that they name, and whatever those may read in `evals/`. */
export function scriptsOf(commands: string[], paths: string[]): string[] {
  const reaching = commands.filter((command) => command.includes('SKILLHIVE_SKILL_DIR'));
  if (reaching.length === 0) return [];
  const named = new Set(
    reaching
      .flatMap((command) => command.split(/[\s"'`;&|<>(){}]+|SKILLHIVE_SKILL_DIR/))
      .map((word) => word.replace(/^\.?\//, '')),
  );
  // The skill's own text is what is tested, even if a command names it.
  return paths
    .filter((path) => !SUITE_FILES.has(path) && path !== 'SKILL.md' && (isEvalFile(path) || named.has(path)))
    .sort();
}

/** Finds cases' input files among the skill's own. Nothing is read from disk, so no path or link can lead out. */
export class InputFinder {
  private readonly byPlace = new Map<string, string[]>();
  private total = 0;

  constructor(paths: string[]) {
    for (const path of paths) {
      for (let place = path; place !== '.' && place !== '/'; place = posix.dirname(place)) {
        const key = place.normalize();
        const files = this.byPlace.get(key) ?? [];
        files.push(path);
        this.byPlace.set(key, files);
      }
    }
  }

  read(value: unknown, place: Place): { files: string[]; fault?: string } {
    const entries = listOf(value);
    const files = new Set<string>();
    let fault: string | undefined;
    entries.forEach((entry, index) => {
      const found = this.find(entry);
      if (typeof found === 'string') {
        fault ??= found;
        place.at(index).warn(found);
      } else for (const path of found) files.add(path);
      this.total += typeof found === 'string' ? 1 : found.length;
      place.limit(this.total, SUITE_LIMITS.inputFiles, 'input files in the suite so far');
    });
    return { files: [...files], ...(fault && { fault }) };
  }

  /** The file, or the files of the folder, or else why there is none. */
  private find(entry: unknown): string[] | string {
    const isInline = isFields(entry) && 'content' in entry;
    const written = isFields(entry) ? textIn(entry, ['source', 'src', 'path', 'file', 'name']) : entry;
    if (isInline || !isText(written) || written.length > 1000)
      return 'An input file must be a path. Put the file in evals/files/, and name it here.';
    const path = posix.normalize(written.replaceAll('\\', '/')).replace(/\/$/, '').normalize();
    const named = `The input file ${quote(written)}`;
    // Some authors write the path from their repository's root.
    const fromEvals = /^(?![/~]|\.\.|\w:).*?\/(evals\/.+)$/s.exec(path)?.[1];
    const places = /^([/~]|\w:)/.test(path)
      ? []
      : [path, posix.join('evals', path), posix.join('evals/files', path), fromEvals];
    const found = places.map((each) => this.byPlace.get(each ?? '')).find(Boolean);
    if (found?.some((each) => SUITE_FILES.has(each.toLowerCase())))
      return `${named} would show the suite to the agent. Name only the files that the task needs.`;
    if (found) return found;
    return /^([/~]|\w:|\.\.(\/|$))/.test(path)
      ? `${named} is outside the skill. Copy it into evals/files/.`
      : `${named} is not in the skill. Add it, or correct its path.`;
  }
}

import { posix } from 'node:path';
import { QUERY_SOURCES } from '#libs/formats/evals';
import type { BundleFile } from '#libs/formats/skill-format';
import type { EvalCase } from '#libs/shared/contracts';
import { withParents } from '#libs/shared/kernel';
import { Failure } from '../../failure.js';

const SUITE_FOLDER = /^evals\/(?:files\/|fixtures\/)?/;
/** An input there would configure the agent, or stand in for a skill. */
const AGENTS_OWN = /^\.(claude|agents|codex|mcp\.json)(\/|$)/i;
const WORD = /[^\s"'`()[\]<>,;:!?*]+/g;

/** The relative paths that a prompt names. */
const pathsIn = (prompt: string): string[] =>
  (prompt.match(WORD) ?? [])
    .map((word) => posix.normalize(word.replace(/^@/, '').replace(/(?<!\.)\.{1,3}$/, '')))
    .filter((path) => !/^([/~$]|\.\.)/.test(path));

/** Where the prompt expects a file: at the path that it gives, or else as it lies below `evals/files`. */
function expectedPathsOf(path: string, { prompt, files, assertions }: EvalCase): string[] {
  const name = posix.basename(path);
  const below = path.replace(SUITE_FOLDER, '');
  // "Write it to out/data.csv" names no input.
  const outputs = assertions.flatMap((one) => (one.type === 'file_exists' ? posix.normalize(one.path) : []));
  const isAlone = files.filter((one) => posix.basename(one) === name).length === 1;
  const named = pathsIn(prompt).filter((one) => posix.basename(one) === name);
  const expected =
    named.find((one) => `/${path}`.endsWith(`/${one}`) && (isAlone || one !== name)) ??
    named.find((one) => isAlone && !outputs.includes(one));
  // A folder of inputs stays whole.
  return expected && below === name ? [expected] : [below, expected ?? below];
}

/** A case's input files, each at its path in the skill, and also where the prompt expects it. */
export function inputsOf(evalCase: EvalCase, files: readonly BundleFile[]): BundleFile[] {
  const listed = evalCase.files.map((path) => {
    const file = files.find((one) => one.path === path);
    if (file && !QUERY_SOURCES.includes(path.toLowerCase()) && !AGENTS_OWN.test(path)) return file;
    const cause = file ? 'a trial may not be given' : 'the skill lacks';
    throw new Failure(
      'invalid_suite',
      `Case ${evalCase.id} lists ${path}, which ${cause}. Remove it from "files".`,
    );
  });
  const placed = [...listed];
  const [taken, folders] = [new Set<string>(), new Set<string>()];
  const take = (path: string) => {
    taken.add(path);
    for (const parent of withParents(path)) folders.add(parent);
  };
  for (const { path } of listed) take(path);
  for (const file of listed)
    for (const path of expectedPathsOf(file.path, evalCase)) {
      if (folders.has(path) || withParents(path).some((one) => taken.has(one)) || AGENTS_OWN.test(path))
        continue;
      take(path);
      placed.push({ ...file, path });
    }
  return placed;
}

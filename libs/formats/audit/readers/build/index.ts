import type { Passage } from '../../model/command.js';
import { dockerfilePassages } from './dockerfile.js';
import { justPassages, makePassages } from './make.js';
import { notebookPassages, packagePassages, taskPassages } from './manifests.js';
import { pipelinePassages } from './pipelines.js';

type BuildReader = (text: string, line: number) => Iterable<Passage>;

/** By a file's name, or a fence's label. */
const READERS: [RegExp, BuildReader][] = [
  [/^(?:(?:gnu)?makefile(?:\.\w+)?|make)$|\.mk$/, makePassages],
  [/^\.?just(?:file)?$|\.just$/, justPassages],
  [/^(?:docker|container)file(?:\.[\w.-]+)?$|\.dockerfile$|^docker$/, dockerfilePassages],
  [/(?:^|\.)ya?ml$/, pipelinePassages],
  [/^(?:package|composer|deno|\.?devcontainer)\.jsonc?$/, packagePassages],
  [/^(?:pyproject|pixi|hatch|\.?mise)\.toml$/, taskPassages],
  [/\.ipynb$/, notebookPassages],
];
const SENDS_VARIABLE = /\b(?:curl|wget|nc|scp|rsync)\b/;

function* read(name: string, text: string, line: number): Generator<Passage> {
  const reader = READERS.find(([pattern]) => pattern.test(name.toLowerCase()))?.[1];
  try {
    if (reader) yield* reader(text, line);
  } catch (error) {
    // Nesting that overflows a parser's stack stops the tool too, and the lines are still read one by one.
    if (!(error instanceof RangeError)) throw error;
  }
}

/** The commands that a build file, a pipeline or a package's manifest runs. */
export function buildPassages(path: string, text: string): Iterable<Passage> {
  return read(path.slice(path.lastIndexOf('/') + 1), text, 1);
}

/** The same for a fence. Its lines are read one by one anyway, so this only adds what its variables carry. */
export function buildFencePassages(label: string, text: string, line: number): Iterable<Passage> {
  return /\$|\{\{/.test(text) && SENDS_VARIABLE.test(text) ? read(label, text, line) : [];
}

/** Installing a package runs these, with nobody deciding. */
export function runsOnInstall(path: string, text: string): boolean {
  return (
    /(?:^|\/)(?:build\.rs|extconf\.rb)$/.test(path) ||
    (/(?:^|\/)setup\.py$/.test(path) && /\b(?:setuptools|distutils)\b/.test(text))
  );
}

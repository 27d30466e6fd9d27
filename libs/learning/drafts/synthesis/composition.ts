import type { Scope } from '#libs/shared/contracts';
import { CATEGORIES, sha256 } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { decodeText, SKILL_FILE, textFile, type BundleFile } from '#libs/formats/skill-format';
import type { RunDocument } from '#libs/learning/runs';
import { hasWorked } from '../domain/filtering.js';
import { hasActions, type Worked } from '../domain/procedure/actions.js';
import { signatureOf } from '../domain/procedure/likeness.js';
import { inFixedOrder, procedureOf, type DraftedProcedure } from '../domain/procedure/procedure.js';
import { additionTo } from '../domain/procedure/skill-edit.js';
import { commonest } from '../domain/procedure/vocabulary.js';
import { taskOf } from '../domain/prose.js';
import { procedureText } from '../domain/skill-text.js';
import { skillFileOf } from '../draft-auditor.js';
import { MAX_EVIDENCE, type DraftSource } from '../records.js';
import type { EditTarget } from './edit-targets.js';

/** The files that some runs give, before their audit. */
export interface Composition {
  /** What its key is made from. */
  name: string;
  task: string;
  files: BundleFile[];
  /** Absent for an edit, which no model rewrites. */
  plain?: { procedure: DraftedProcedure; category: string };
}

/** A run that went on with a task has the whole task's steps, and so goes by the prompt that began it. */
export const workedOf = ({ task, prompt, answer, steps = [], person }: RunDocument): Worked => ({
  prompt: task ?? prompt,
  answer,
  steps,
  person,
});

/** A later turn of a task has the steps of those before it. */
export function withoutEarlierTurns(documents: RunDocument[]): RunDocument[] {
  const idOf = ({ person, task, prompt }: RunDocument) => `${person ?? ''}\0${task ?? prompt}`;
  const lastTurns = new Map(
    documents.filter(({ task }) => task).map((document) => [idOf(document), document.seq]),
  );
  return documents.filter((document) => document.seq >= (lastTurns.get(idOf(document)) ?? 0));
}

export const editTaskOf = ({ skill }: EditTarget): string => sha256(`edit\0${skill.scope}\0${skill.key}`);

export const filesOf = (procedure: DraftedProcedure, category: string): BundleFile[] => [
  skillFileOf(procedureText(procedure, category)),
  ...Object.entries(procedure.suite).map(([path, json]) =>
    textFile(path, `${JSON.stringify(json, null, 2)}\n`),
  ),
];

function editOf(target: EditTarget, runs: Worked[]): Composition | undefined {
  const addition = additionTo(target.text, runs);
  if (!addition) return undefined;
  const files = target.files.map((file) =>
    file.path === SKILL_FILE ? skillFileOf(`${decodeText(file).trimEnd()}\n\n${addition}\n`) : file,
  );
  return { name: `${target.skill.key}-edit`, task: editTaskOf(target), files };
}

/** Undefined if these runs give nothing. */
export function compose(documents: RunDocument[], target?: EditTarget): Composition | undefined {
  const runs = inFixedOrder(withoutEarlierTurns(documents).map(workedOf));
  if (target) return editOf(target, runs);
  if (!runs[0]) return undefined;
  const procedure = procedureOf(runs);
  const category = CATEGORIES[commonest(documents.map(({ family }) => family).sort())?.[0] ?? 'code'];
  return {
    name: procedure.name,
    task: taskOf(runs[0].prompt),
    files: filesOf(procedure, category),
    plain: { procedure, category },
  };
}

/** The ids of the documents that a draft's text may come from. */
export const quotableIn = (sources: DraftSource[]): string[] =>
  sources.slice(0, MAX_EVIDENCE).map(({ docId }) => docId);

export const isUsable = (document: RunDocument): boolean => hasWorked(document) && hasActions(document.steps);

/** The sources, marked by whether the text was made from them. */
export function quoting(sources: DraftSource[], documents: RunDocument[]): DraftSource[] {
  const used = new Map(documents.map((document) => [document.docId, document]));
  return sources.map(({ quoted: _earlier, ...source }) => {
    const document = used.get(source.docId);
    if (!document) return source;
    return { ...source, quoted: true, signature: source.signature ?? signatureOf(workedOf(document)) };
  });
}

export const sourceScopeOf = (documents: RunDocument[]): Scope =>
  documents.find(({ scope }) => scope !== GLOBAL_SCOPE)?.scope ?? GLOBAL_SCOPE;

import { realpath, stat } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import { runInNewContext } from 'node:vm';
import type { AssertionResult, EvalAssertion } from '#libs/shared/contracts';
import { oneLine, quote, truncate } from '#libs/shared/kernel';
import { messageOf } from '../../failure.js';
import { runChild } from '../../runner/child.js';

const MATCH_MS = 1000;
const MAX_COMMAND_MS = 60_000;
const QUOTED_CHARACTERS = 400;
const CONTEXT_CHARACTERS = 30;

export type CodeAssertion = Exclude<EvalAssertion, { type: 'judged' }>;
type Verdict = Omit<AssertionResult, 'text'>;

/** What a trial has left, and how a command may run on it. */
export interface Scene {
  answer: string;
  dir: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal: AbortSignal;
}

function foundAt(answer: string, at: number, wanted: string): Verdict {
  if (at < 0) return { passed: false, evidence: `The answer lacks ${wanted}. It starts ${quote(answer)}.` };
  return {
    passed: true,
    evidence: `The answer has ${quote(answer.slice(Math.max(0, at - CONTEXT_CHARACTERS)))}.`,
  };
}

function matches(answer: string, pattern: string, flags = ''): Verdict {
  try {
    const expression = new RegExp(pattern, flags);
    // Only a script can be stopped in the middle of a match.
    const at = runInNewContext(
      'answer.search(expression)',
      { answer, expression },
      { timeout: MATCH_MS },
    ) as number;
    return foundAt(answer, at, `a match for ${truncate(String(expression), QUOTED_CHARACTERS)}`);
  } catch (error) {
    const isSlow = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return {
      passed: false,
      evidence: isSlow ? 'The pattern took over a second. Simplify it.' : messageOf(error),
    };
  }
}

async function exists(dir: string, path: string): Promise<Verdict> {
  const real = await realpath(resolve(dir, path)).catch(() => undefined);
  if (!real?.startsWith(dir + sep))
    return { passed: false, evidence: `The trial's folder has no ${quote(path)}.` };
  const entry = await stat(real);
  return {
    passed: true,
    evidence: `${quote(path)} ${entry.isFile() ? `has ${entry.size} bytes` : 'is a folder'}.`,
  };
}

async function succeeds(command: string, { answer, dir, env, signal, timeoutMs }: Scene): Promise<Verdict> {
  const limitMs = Math.min(timeoutMs, MAX_COMMAND_MS);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), limitMs);
  let printed = '';
  const keep = (text: string) => (printed = (printed + text).slice(-QUOTED_CHARACTERS));
  const fault = await runChild(
    {
      program: '/bin/sh',
      args: ['-c', command],
      cwd: dir,
      env,
      input: answer,
      onOutput: keep,
      onError: keep,
    },
    AbortSignal.any([signal, late.signal]),
  )
    .catch((error: unknown) => {
      signal.throwIfAborted();
      return {
        message: late.signal.aborted
          ? `The command did not finish in ${limitMs / 1000} seconds.`
          : messageOf(error),
      };
    })
    .finally(() => clearTimeout(timer));
  return {
    passed: !fault,
    evidence: `${fault?.message ?? 'The command exited with code 0.'} ${oneLine(printed)}`.trim(),
  };
}

export async function check(assertion: CodeAssertion, scene: Scene): Promise<Verdict> {
  const { answer } = scene;
  switch (assertion.type) {
    case 'output_contains':
      return foundAt(answer, answer.indexOf(assertion.value), quote(assertion.value));
    case 'output_matches':
      // So that `$` matches before the line end that most commands print last.
      return matches(answer.trimEnd(), assertion.pattern, assertion.flags);
    case 'file_exists':
      return exists(scene.dir, assertion.path);
    case 'command':
      return succeeds(assertion.command, scene);
  }
}

import { statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { sha256 } from '#libs/shared/kernel';
import { findProgram } from '../../runner/child.js';
import { knownAgentOf, PROGRAMS } from '../../runner/known-agents.js';
import { claudeCodeLaunch } from './claude-code.js';
import { codexLaunch } from './codex.js';
import { trialEnvironment } from './environment.js';
import type { Folders, Launch } from './launch.js';
import type { HarnessOptions, Preset } from './types.js';

const LOCAL_FILE = /^\.\.?\/|^[^-\s]\S*\.([cm]?[jt]s|py|sh|rb|pl)$/;
const INTERPRETER = /^((ba|da|z)?sh|node|python[\d.]*|ruby|perl)$/;
const MODEL_VARIABLE = /^(ANTHROPIC|OPENAI|CLAUDE_CODE|CODEX)_\w*(MODEL|BASE_URL|USE_\w+)$/;
const LAUNCHES = { 'claude-code': claudeCodeLaunch, codex: codexLaunch };

export interface Agent extends Launch {
  /** The preset, or else the program's name. Arguments may hold secrets. */
  name: string;
  preset?: Preset;
  program: string;
  /** Changes with the command, the files that it names, and the choice of model. */
  fingerprint: string;
}

function stampOf(path: string): [number, number] | undefined {
  try {
    const entry = statSync(path);
    return entry.isFile() ? [entry.size, entry.mtimeMs] : undefined;
  } catch {
    return undefined;
  }
}

/** The command starts in another folder, where `node agent.js` would find no script. */
const located = (program: string) => (arg: string, at: number) => {
  const isScript = LOCAL_FILE.test(arg) || (at === 0 && INTERPRETER.test(basename(program)));
  return isScript && stampOf(arg) ? resolve(arg) : arg;
};

export function agentOf(options: HarnessOptions, own: NodeJS.ProcessEnv, folders: Folders): Agent {
  const { command, model } = options;
  const namesProgram = !options.preset || /^[^-]/.test(command[0] ?? '');
  const [name = '', ...rest] =
    namesProgram || !options.preset ? command : [PROGRAMS[options.preset], ...command];
  const program = findProgram(name, own);
  const preset = options.preset ?? knownAgentOf(program);
  const given = { args: rest.map(located(program)), env: trialEnvironment(own), model };
  const launch: Launch = preset ? LAUNCHES[preset](given, folders) : given;
  // Not a log that the command appends to, which would make each run another agent.
  const code = [
    program,
    ...given.args.filter((arg, at) => isAbsolute(arg) && (at === 0 || LOCAL_FILE.test(arg))),
  ];
  const variables = Object.entries(launch.env).filter(([variable]) => MODEL_VARIABLE.test(variable));
  const identity = [preset, program, given.args, code.map(stampOf), launch.model, variables.sort()];
  return {
    ...launch,
    name: preset ?? basename(program),
    preset,
    program,
    fingerprint: sha256(JSON.stringify(identity)),
  };
}

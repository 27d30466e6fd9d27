import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure.js';
import { isProgram } from '../sources/machine.js';

const GRACE_MS = 3000;
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 1000;

/** From here on, a shell's exit code says that a program could not be run, or was killed. */
const FIRST_SHELL_CODE = 126;

/** Before any execution is taken, and from the user's folder: the command starts in another. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string {
  const isPath = name.includes('/');
  const folders = isPath ? ['.'] : (env.PATH?.split(delimiter) ?? []);
  const found = folders.map((folder) => resolve(folder, name)).find(isProgram);
  if (found) return found;
  throw new Failure(
    'command_not_found',
    isPath
      ? `${name} is not an executable file. Check the path and its mode.`
      : `The command "${name}" is not on the PATH. No shell reads it, so give the program and each argument apart.`,
  );
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has ended.
  }
}

/** Ends the group when its input closes, as that does if the runner is killed outright. */
const guardGroup = (pid: number) =>
  spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${pid}`], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => undefined);

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  onOutput: (text: string) => void;
  onError: (text: string) => void;
}

export interface Fault {
  message: string;
  /** The machine or the setup is the cause, and not the agent's work. */
  unrated: boolean;
}

/** Runs a command as a process group that does not outlive this call. Says what went wrong, if anything did. */
export async function runChild(command: Command, signal: AbortSignal): Promise<Fault | undefined> {
  signal.throwIfAborted();
  const { program, args, cwd, env } = command;
  const child = spawn(program, args, { cwd, env, detached: true });
  const { pid } = child;
  if (pid === undefined) {
    const [error] = (await once(child, 'error')) as [NodeJS.ErrnoException];
    return {
      message: `The command could not be started (${error.code ?? 'no cause given'}).`,
      unrated: true,
    };
  }
  const guard = guardGroup(pid);
  const closed = once(child, 'close');
  child.stdout.setEncoding('utf8').on('data', command.onOutput);
  child.stderr.setEncoding('utf8').on('data', command.onError);
  // A command need not read its input.
  child.stdin.on('error', () => undefined).end(command.input);

  let grace: NodeJS.Timeout | undefined;
  const end = () => {
    signalGroup(pid, 'SIGTERM');
    grace = setTimeout(() => signalGroup(pid, 'SIGKILL'), GRACE_MS);
  };
  signal.addEventListener('abort', end);
  const [code, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
  signal.removeEventListener('abort', end);
  clearTimeout(grace);
  signalGroup(pid, 'SIGKILL');
  guard.kill('SIGKILL');
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();

  signal.throwIfAborted();
  if (code === 0) return undefined;
  if (code === null) return { message: `The command was ended by ${killedBy ?? 'a signal'}.`, unrated: true };
  return { message: `The command exited with code ${code}.`, unrated: code >= FIRST_SHELL_CODE };
}

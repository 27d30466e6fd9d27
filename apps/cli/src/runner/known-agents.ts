import { basename } from 'node:path';

/** The agents whose output the runner reads, by the names of their programs. */
export const PROGRAMS = { 'claude-code': 'claude', codex: 'codex' } as const;
export type KnownAgent = keyof typeof PROGRAMS;

export const knownAgentOf = (program: string): KnownAgent | undefined =>
  (Object.keys(PROGRAMS) as KnownAgent[]).find((agent) => PROGRAMS[agent] === basename(program));

export const hasOption = (args: string[], ...names: string[]): boolean =>
  args.some((arg) => names.includes(arg.split('=')[0] ?? ''));

export const CLAUDE_EVENTS = ['--output-format', 'stream-json', '--verbose'];

/** In plain text an agent tells neither which skills it loaded nor which tools it was denied. */
export function withEventStream(program: string, args: string[]): string[] {
  const agent = knownAgentOf(program);
  if (agent === 'claude-code' && hasOption(args, '-p', '--print') && !hasOption(args, '--output-format'))
    return [...CLAUDE_EVENTS, ...args];
  const exec = agent === 'codex' && !hasOption(args, '--json') ? args.indexOf('exec') : -1;
  return exec < 0 ? args : args.toSpliced(exec + 1, 0, '--json');
}

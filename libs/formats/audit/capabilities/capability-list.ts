import type { Capabilities } from '#libs/shared/contracts';
import { compareText, sha256 } from '#libs/shared/kernel';
import { excerpt } from '../findings.js';
import type { Command, Passage, Use } from '../model/command.js';
import { hostsOf } from './hosts.js';
import { isProgram, isVariable } from './names.js';
import { ReachList } from './reach.js';

export const MAX_CAPABILITIES = 200;

/** Collects what one bundle can reach, while its commands are read. */
export class CapabilityList {
  constructor(readonly reach = new ReachList()) {}

  private readonly hosts = new Set<string>();
  private readonly hooks = new Set<string>();
  private readonly names: Record<Use['kind'], Set<string>> = {
    program: new Set(),
    function: new Set(),
    read: new Set(),
    set: new Set(),
  };

  notePassage({ trigger, text }: Passage): void {
    if (trigger !== undefined) this.hooks.add(`${trigger}: ${text.trim()}`);
  }

  noteCommand(command: Command): void {
    for (const host of hostsOf(command)) this.hosts.add(host);
  }

  noteUse(use: Use, guessed: boolean): void {
    // In a sentence, `$NAME` may be a price or a placeholder, and `NAME=value` sets nothing.
    if (use.kind === 'program' ? isProgram(use, guessed) : !guessed) this.names[use.kind].add(use.name);
  }

  summary(allowedTools: string[]): Capabilities {
    const { program, function: functions, read, set } = this.names;
    return {
      hosts: listed(this.hosts),
      programs: listed([...program].filter((name) => !functions.has(name))),
      envVars: listed([...read].filter((name) => isVariable(name) && !set.has(name))),
      hooks: listed(this.hooks),
      allowedTools: listed(allowedTools),
    };
  }
}

/** What is cut leaves a digest behind, so that a change to it still shows as something new. */
function listed(entries: Iterable<string>): string[] {
  const all = [...new Set(entries)].sort(compareText);
  const kept = all.length > MAX_CAPABILITIES ? all.slice(0, MAX_CAPABILITIES - 1) : all;
  const rest = all.slice(kept.length);
  const shown = kept.map((entry) => {
    const text = excerpt(entry);
    return text.endsWith('…') || text === '' ? `${text} (${mark(entry)})` : text;
  });
  if (rest.length > 0) shown.push(`… ${rest.length} more (${mark(rest.join('\n'))})`);
  return [...new Set(shown)].sort(compareText);
}

function mark(text: string): string {
  return sha256(text).slice(0, 8);
}

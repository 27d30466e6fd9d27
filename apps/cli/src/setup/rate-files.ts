import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DeviceAgent } from '#libs/shared/contracts';
import { isOwnRateFile, RATE_MARK, rateCommandName, rateCommandPath } from '../hook/rate-command.js';
import { readSettingsText } from './settings-disk.js';

/** A file that is Skillhive's from its first line to its last. Without a text, it is to be deleted. */
export interface WholeFile {
  path: string;
  original: string | undefined;
  text: string | undefined;
}

/** The hook answers the command, so a model reads this only where hooks are off. */
const BODY = `<!-- ${RATE_MARK}, and removed by "skillhive setup --undo". -->

Tell the user that Skillhive's hook did not take their rating, and that "skillhive doctor" finds out why. Do nothing else.
`;

const FRONTMATTER = `---
name: rate
description: Tell Skillhive how the last turn went (good, bad or partial)
argument-hint: good|bad|partial
disable-model-invocation: true
---

`;

const CODEX_POLICY = `# ${RATE_MARK}. It keeps the skill from the model.
policy:
  allow_implicit_invocation: false
`;

function textsOf(agent: DeviceAgent, home: string): [path: string, text: string][] {
  const path = rateCommandPath(agent, home);
  if (agent !== 'codex') return [[path, agent === 'cursor' ? BODY : FRONTMATTER + BODY]];
  return [
    [join(dirname(path), 'agents', 'openai.yaml'), CODEX_POLICY],
    [path, FRONTMATTER + BODY],
  ];
}

const isForeign = (path: string) => existsSync(path) && !isOwnRateFile(path);

/** None if the person has a command of that name. */
export function rateFiles(agent: DeviceAgent, home: string): WholeFile[] {
  const texts = textsOf(agent, home);
  if (texts.some(([path]) => isForeign(path))) return [];
  return texts.map(([path, text]) => ({ path, original: readSettingsText(path), text }));
}

export const rateFilesToRemove = (agent: DeviceAgent, home: string): WholeFile[] =>
  textsOf(agent, home)
    .filter(([path]) => isOwnRateFile(path))
    .map(([path]) => ({ path, original: readSettingsText(path), text: undefined }));

export function rateWarning(agent: DeviceAgent, home: string): string | undefined {
  const [path] = textsOf(agent, home).find(([each]) => isForeign(each)) ?? [];
  const name = rateCommandName(agent);
  return (
    path &&
    `${path} is your own, and stays. "${name} good", "bad" and "partial" will rate a turn and not run it.`
  );
}

import type { Capabilities } from '#libs/shared/contracts';
import { compareText } from '#libs/shared/kernel';
import type { Identified, Plugin, Unasked } from '#libs/formats/skill-format';
import { excerpt } from '../findings.js';
import { commandLineOf } from '../readers/plugin.js';

export function actionOf(item: Unasked): string {
  const { type, url, prompt, program, bundle, server, file, value } = item.settings;
  if (typeof prompt === 'string') return `${typeof type === 'string' ? type : 'prompt'} "${prompt}"`;
  const named = [url, program, bundle, server, file, value].find(
    (each): each is string => typeof each === 'string' && each !== '',
  );
  return commandLineOf(item) ?? named ?? JSON.stringify(item.settings);
}

/** It ends in a mark that changes with its other settings and its files, so any change shows as something new. */
function describe(item: Identified): string {
  const { matcher, if: condition } = item.settings;
  const when = [condition, matcher].find((each): each is string => typeof each === 'string' && each !== '');
  return `${excerpt(`${item.name}: ${actionOf(item)}${when ? ` [${when}]` : ''}`)} (${item.id.slice(0, 8)})`;
}

/** Adds a plugin's hooks and servers to what its files can reach. */
export function withUnasked(
  capabilities: Capabilities,
  unasked: Identified[],
  skills: Plugin['manifest']['skills'] = [],
): Capabilities {
  const listed = (kind: Unasked['kind']) =>
    [...new Set(unasked.filter((item) => item.kind === kind).map(describe))].sort(compareText);
  return {
    ...capabilities,
    hooks: [...listed('hooks'), ...capabilities.hooks],
    mcpServers: listed('mcpServers'),
    lspServers: listed('lspServers'),
    alsoRuns: [
      ...listed('alsoRuns'),
      ...skills.filter(({ isRun }) => isRun).map(({ path }) => excerpt(`files of the skill: ${path}`)),
    ],
  };
}

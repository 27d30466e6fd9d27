import type { Guarded } from '#libs/curation';
import type { Defined } from './definitions.js';
import { wordsOf } from './domain/text.js';

/** Those of the skills that an automation's bundle or prompt names. A disabled automation may be resumed, and counts. */
export function namedSkills(
  automations: Iterable<Defined>,
  skills: readonly Omit<Guarded, 'automation'>[],
): Guarded[] {
  const namers = new Map(skills.map(({ key }) => [key, [] as Defined[]]));
  for (const automation of automations)
    for (const word of new Set([...(automation.origin?.skills ?? []), ...wordsOf(automation.prompt)]))
      namers.get(word)?.push(automation);

  return skills.flatMap(({ scope, key }) => {
    const canSee = ({ definition }: Defined) =>
      !scope.startsWith('profile:') || scope === `profile:${definition.profile}`;
    const namer = namers.get(key)?.find(canSee);
    return namer ? [{ scope, key, automation: namer.id }] : [];
  });
}

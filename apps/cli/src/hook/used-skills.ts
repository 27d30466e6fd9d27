import { UNKNOWN_VERSION, type Run, type UsedSkill } from '#libs/shared/contracts';
import { placeInPlugin } from '../device/plugin-inventory.js';
import { MAX_SKILLS } from '../transcripts/run.js';
import { skillNameOf } from '../transcripts/skill-reads.js';
import type { SkillLoad, Turn } from '../transcripts/turn.js';

const KEY = /^[^\p{Cc}]{1,200}$/u;

function usedSkillOf({ name, overMcp, version, folder, copy, at }: SkillLoad): UsedSkill | undefined {
  // The server has counted this load itself, and finds its version by the run's time, however late that arrives.
  if (overMcp) return { key: name, version };
  if (!copy || !folder) return undefined;
  const loadedAt = new Date(at).toISOString();
  const key = copy.key ?? (placeInPlugin(folder) && skillNameOf(folder));
  if (key && (copy.edited || !copy.digest)) return { key, version: UNKNOWN_VERSION, loadedAt };
  // A person's own skill keeps its name to itself, and counts only if the library has these very bytes.
  return copy.digest ? { key: key ?? copy.digest, digest: copy.digest, loadedAt } : undefined;
}

export const usedSkillsOf = (loads: SkillLoad[]): UsedSkill[] =>
  loads.flatMap((load) => usedSkillOf(load) ?? []).filter(({ key }) => KEY.test(key));

/** Those of the turns that have loaded a skill from disk, with nothing but these loads. */
export const loadsSoFar = (turns: Turn[]): Run[] =>
  turns.flatMap(({ id, skills: loads }) => {
    const skills = usedSkillsOf(loads.filter(({ copy }) => copy)).slice(0, MAX_SKILLS);
    return skills.length > 0 ? { id, skills } : [];
  });

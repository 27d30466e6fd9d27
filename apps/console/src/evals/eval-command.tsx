import { scopeQueryOf } from '#libs/shared/client';
import type { SkillAddress } from '#libs/shared/contracts';
import { Snippet } from '../ui/snippet.js';

/** The command that evaluates the served version, or a held one, and records the result. */
export function EvalCommand({ skill: { key, scope }, held }: { skill: SkillAddress; held?: number }) {
  const { project, profile } = scopeQueryOf(scope);
  const words = [
    `skillhive skill eval ${key}`,
    project && `--project ${project}`,
    profile && `--profile ${profile}`,
    held && `--version ${held} --unapproved`,
    '--agent claude-code',
  ];
  return <Snippet text={words.filter(Boolean).join(' ')} label="the command" />;
}

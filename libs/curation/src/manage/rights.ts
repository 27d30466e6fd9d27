import type { Permission } from '#libs/contracts';
import { Refusal } from '#libs/kernel';
import { can, demand, GLOBAL_SCOPE, isBound, resolveView, type Caller } from '#libs/orgs';
import { heldOf, isAgentAuthored, type SkillEntry, type SkillHistory } from '#libs/skills';
import { isEdit, type Arguments, type Change } from './arguments.js';

const NO_SELECTION = { project: null, profile: null };

/** The caller, with the scope that the call names as the one that it writes to. */
export function inScope(caller: Caller, { scope, action }: Arguments): Caller {
  const { view, key } = caller;
  if (scope === 'project' && view.scope === GLOBAL_SCOPE) {
    throw new Refusal(
      'scope_unavailable',
      'This call has no project. Leave scope out, or name a project with ?project= or a key bound to one.',
    );
  }
  if (scope !== 'global') return caller;
  if (key && isBound(key) && action !== 'report')
    throw new Refusal('forbidden', `This key writes only to ${view.scope}. Leave scope out.`);
  return { ...caller, view: resolveView(NO_SELECTION, NO_SELECTION) };
}

/** What the same change needs over REST. */
function permissionFor(change: Change): Permission {
  if (isEdit(change)) return 'ai_skill.set';
  return change.action === 'delete' ? 'ai_skill.del' : 'ai_skill.set.mtd';
}

const isAgents = ({ current, held, withdrawn }: SkillEntry) =>
  [current, held, withdrawn].every((revision) => !revision || isAgentAuthored(revision));

/** `entry` is the skill to be changed or, for a new one, a wider scope's skill that it would replace. */
export function demandMayChange(caller: Caller, change: Change, entry: SkillEntry): void {
  const permission = permissionFor(change);
  if (can(caller, permission)) return;
  const { key, scope } = entry;
  const isOwnScope = scope === caller.view.scope;
  if (!isAgents(entry)) {
    const problem = isOwnScope
      ? `${key} was not written by an agent, and this key changes only skills that were.`
      : `A new ${key} would replace the one in the scope ${scope}, which was not written by an agent.`;
    throw new Refusal('not_agent_authored', `${problem} Create a skill under another name.`, { permission });
  }
  // Archiving and restoring, or deleting and creating, would each switch it back on.
  if (entry.mode === 'disabled')
    demand(caller, permission, `A person disabled ${key} in the scope ${scope}. Overruling that`);
}

/** An edit builds on the held version, and whether a patch matches would give away what that says. */
export function demandMayBuildOnHeld(caller: Caller, history: SkillHistory): void {
  const held = heldOf(history);
  if (!held || held.submitted.actor === caller.actor || can(caller, 'history.read')) return;
  throw new Refusal(
    'forbidden',
    `Version ${held.revision.version} of ${history.key} came from another key and waits for a reviewer. Try again once it is approved or rejected.`,
  );
}

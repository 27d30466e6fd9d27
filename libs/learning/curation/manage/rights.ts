import { describeHolder, type Permission, type Policy, type SkillOwner } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import {
  assertPermission,
  GLOBAL_SCOPE,
  inScopesOf,
  isBound,
  ownActors,
  UNBOUND,
  subjectOf,
  viewOf,
  type Caller,
} from '#libs/tenancy/orgs';
import {
  assignedEntry,
  canSomewhere,
  currentOf,
  fixedFor,
  heldOf,
  isAgentAuthored,
  isHeldFor,
  mayRead,
  noSuchSkill,
  type SkillEntry,
  type SkillHistory,
} from '#libs/library/skills';
import { isEdit, type SkillManageArguments, type Change, type Switch } from './requests.js';

/** The caller, with the scope that the call names as the one that it writes to. */
export function inScope(caller: Caller, { scope, action }: SkillManageArguments): Caller {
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
  return { ...caller, view: inScopesOf(view, viewOf(UNBOUND)) };
}

/** What the same change needs over REST. */
function permissionFor(change: Change): Permission {
  if (isEdit(change)) return 'ai_skill.set';
  return change.action === 'delete' ? 'ai_skill.del' : 'ai_skill.set.mtd';
}

const isAgents = ({ current, held, withdrawn }: SkillEntry) =>
  [current, held, withdrawn].every((revision) => !revision || isAgentAuthored(revision));

/** `entry` is the skill to be changed or, for a new one, a wider scope's skill that it would replace. */
export function assertMayChange(caller: Caller, change: Change, entry: SkillEntry): void {
  const permission = permissionFor(change);
  // Whose skill it is, the write itself decides.
  if (canSomewhere(caller, permission)) return;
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
    assertPermission(caller, permission, `A person disabled ${key} in the scope ${scope}. Overruling that`);
}

/** A key that is bound to a profile is that profile's agent, and nobody else's view holds the profile unasked. */
export const isOwnProfile = ({ key, view }: Caller): boolean =>
  !!key?.profile && key.profile === view.profile;

/** Whether a person has the last word on what this call changes for others, whatever the key's permissions. */
export const isReviewed = (caller: Caller, { agentWrites }: Policy): boolean =>
  agentWrites === 'review' && !isOwnProfile(caller);

export function isHeldOwn(caller: Caller, history: SkillHistory): boolean {
  const held = heldOf(history);
  return !!held && ownActors(caller).includes(held.submitted.actor);
}

/**
 * An edit builds on the held version and replaces it, a deletion ends it, and whether a patch matches would
 * give away what it says.
 */
export function assertMayEndHeld(
  caller: Caller,
  history: SkillHistory,
  owner: SkillOwner | undefined,
  { agentWrites }: Policy,
): void {
  const held = heldOf(history);
  if (!held || isHeldOwn(caller, history)) return;
  // An edit of a stranger's proposal would serve it with no review.
  const isOpen = agentWrites === 'serve' && !isHeldFor(held.revision, 'proposal');
  if (isOpen && mayRead(caller, 'history.read', owner)) return;
  throw new Refusal(
    'forbidden',
    `Version ${held.revision.version} of ${history.key} came from another key and waits for a reviewer. Try again once it is approved or rejected.`,
  );
}

/** A switch cannot wait for a review, so one that could change what others are served is left to a person. */
export function assertAffectsNoOthers(caller: Caller, action: Switch, history: SkillHistory): void {
  const { key, scope, mode, pinned } = history;
  // Without its pin, the curator may archive it.
  if (action === 'pin' || (action === 'unpin' && !pinned) || (action === 'restore' && mode === 'enabled'))
    return;
  const isOwnUnapproved = !currentOf(history) && isHeldOwn(caller, history);
  // In a narrower scope, a skill that is switched off hides the wider scopes' skills of that key.
  const hidesNothing =
    scope === GLOBAL_SCOPE || action === 'unpin' || (action === 'delete' && mode === 'enabled');
  if (isOwnUnapproved && hidesNothing) return;
  throw new Refusal(
    'forbidden',
    `Nothing was changed. To ${action} ${key} could change what other agents are served, and in this org a person decides that. Tell the user, who can run "skillhive skill ${action === 'delete' ? 'remove' : action} ${key}".`,
  );
}

/** An agent that stays at an older version has read that one, so its edit would undo what came since. */
export function assertServedLatest(caller: Caller, entry: SkillEntry, history: SkillHistory): void {
  const { key, current } = entry;
  const fixed = fixedFor(entry, caller.view);
  const assigned = assignedEntry(entry, subjectOf(caller));
  if (!assigned) throw noSuchSkill(key, entry.scope);
  if (!fixed && assigned.current !== current && !isHeldOwn(caller, history)) {
    throw new Refusal(
      'conflict',
      `You are served version ${assigned.current?.version} of ${key} while version ${current?.version} is rolled out, and an edit would change that one. Tell the user what you would change, or try again after the rollout.`,
    );
  }
  if (!fixed || !current || fixed.revision.digest === current.digest || isHeldOwn(caller, history)) return;
  throw new Refusal(
    'conflict',
    `You are served version ${fixed.revision.version} of ${key}, at which ${describeHolder(fixed.holder)} stays, and an edit would change version ${current.version}. Tell the user what you would change, or create a skill under another name.`,
  );
}

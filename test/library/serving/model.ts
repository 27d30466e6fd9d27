// Who may be served what, under the default policy, as docs/reference/skills.md, review.md, selections.md and
// rollouts.md tell it.

/** One skill's content. Its `mark` stands in both its description and its body. */
export interface Content {
  mark: string;
  /** The audit warns of it. */
  risky: boolean;
  tag: string;
}

/** Who looks, and through which scopes, from the narrowest to the widest. */
export interface Viewer {
  name: string;
  scopes: string[];
  team?: string;
  /** Absent where people cannot be told apart. */
  subject?: string;
}

/** Whether a subject is in the share of a rollout or a holdout. The server draws that, so the world fills it in. */
type Share = (subject: string) => boolean;

interface Version {
  content: Content;
  status: 'released' | 'held' | 'removed' | 'ended';
  /** The agent that is served it while it is held. */
  writer?: string;
  byAgent?: boolean;
  approved?: boolean;
  rejected?: boolean;
  /** The number of the earlier version that it rolled back to. */
  restores?: number;
  /** It is to be rolled out. */
  inSteps?: boolean;
}

/** One key in one scope. */
class Slot {
  versions: Version[] = [];
  off = false;
  /** From a recall until a person approves another version. */
  wary = false;
  owner?: { team: string; restricted: boolean };
  /** By team or project, the version at which it stays. */
  readonly fixed = new Map<string, Version>();
  rollout?: { stable: Version; candidate: Version; takes?: Share };
  withholds?: Share;
  /** The candidates that a person stopped, until they are released again. */
  readonly takenBack = new Set<Content>();

  get current() {
    return this.versions.findLast(({ status }) => status === 'released');
  }

  get held() {
    return this.versions.find(({ status }) => status === 'held');
  }

  stopRollout(): void {
    if (this.rollout) this.rollout.candidate.status = 'ended';
    this.rollout = undefined;
  }

  release(version: Version): void {
    this.stopRollout();
    const stable = this.current;
    version.status = 'released';
    this.takenBack.delete(version.content);
    if (version.inSteps && stable && stable.content !== version.content)
      this.rollout = { stable, candidate: version };
  }

  /** What a subject gets who stays at no version. */
  assigned(subject?: string) {
    return !this.rollout || (subject && this.rollout.takes(subject)) ? this.current : this.rollout.stable;
  }

  dropHeld(): void {
    if (this.held) this.held.status = 'ended';
  }
}

/** A project comes before a team. */
const holdersOf = ({ scopes, team }: Viewer) => [
  ...scopes.filter((scope) => scope.startsWith('project:')),
  ...(team ? [`team:${team}`] : []),
];

export class Model {
  readonly recalled = new Set<Content>();
  /** By `team:<id>`, `project:<name>` or `everyone`. */
  readonly selections = new Map<string, string[] | null>();
  private readonly slots = new Map<string, Slot>();

  slot(scope: string, key: string): Slot {
    const id = `${scope}/${key}`;
    if (!this.slots.has(id)) this.slots.set(id, new Slot());
    return this.slots.get(id);
  }

  /** What the viewer gets when it asks for the key. */
  served(viewer: Viewer, key: string): string | undefined {
    return this.resolve(viewer, key)?.version.content.mark;
  }

  /** What the viewer gets unasked. */
  selected(viewer: Viewer, key: string): string | undefined {
    const found = this.resolve(viewer, key);
    if (!found) return undefined;
    const { scope, version, owner } = found;
    const own = holdersOf(viewer).flatMap((holder) => [this.selections.get(holder)].filter(Boolean));
    const selectors = [...own.flat(), ...(this.selections.get('everyone') ?? [])];
    const names = ['*', key, `${key[0]}*`, `tag:${version.content.tag}`, `owner:${owner?.team}`];
    const isUnasked = own.length === 0 || scope !== 'global' || version.status === 'held';
    return isUnasked || names.some((name) => selectors.includes(name)) ? version.content.mark : undefined;
  }

  private resolve(viewer: Viewer, key: string) {
    for (const scope of viewer.scopes) {
      const slot = this.slot(scope, key);
      const { off, held, fixed, owner = this.slot('global', key).owner } = slot;
      const current = slot.assigned(viewer.subject);
      if (viewer.subject && slot.withholds?.(viewer.subject)) continue;
      if (owner?.restricted && owner.team !== viewer.team) continue;
      if (off) return undefined;
      const stays = holdersOf(viewer).map((holder) => fixed.get(holder));
      const version =
        held?.writer === viewer.name ? held : (stays.find((each) => each?.status === 'released') ?? current);
      if (version) return { scope, version, owner };
    }
  }

  submit(
    slot: Slot,
    content: Content,
    {
      agent,
      rollback,
      isProposal,
      inSteps,
    }: { agent?: string; rollback?: boolean; isProposal?: boolean; inSteps?: boolean } = {},
  ): void {
    if (slot.held?.content === content) return;
    slot.dropHeld();
    if (slot.current?.content === content) return;

    const earlier = slot.versions.filter((version) => version.content === content);
    const isApproved = earlier.some(({ approved, status }) => approved && status === 'released');
    const byAgent =
      !!agent || (earlier.some(({ byAgent }) => byAgent) && !earlier.some(({ approved }) => approved));
    const wasRejected = earlier.findLast(({ approved, rejected }) => approved || rejected)?.rejected;
    const isResent = !rollback && slot.takenBack.has(content);
    const waits =
      slot.wary || wasRejected || isResent || isProposal || byAgent || (content.risky && !isApproved);
    slot.versions.push({
      content,
      status: 'held',
      inSteps: inSteps || (!!agent && !!slot.rollout),
      byAgent,
      writer: content.risky || slot.wary || isProposal ? undefined : agent,
      restores: rollback ? slot.versions.indexOf(earlier.at(-1)) + 1 : undefined,
    });
    if (!waits) slot.release(slot.held);
  }

  approve(slot: Slot): void {
    slot.release(Object.assign(slot.held, { approved: true }));
    slot.wary = false;
  }

  reject(slot: Slot): void {
    Object.assign(slot.held, { status: 'ended', rejected: true });
  }

  remove(slot: Slot): void {
    slot.dropHeld();
    for (const version of slot.versions) if (version.status === 'released') version.status = 'removed';
    slot.off = false;
    slot.takenBack.clear();
    slot.rollout = slot.withholds = undefined;
  }

  recall(content: Content): void {
    this.recalled.add(content);
    for (const slot of this.slots.values()) {
      const hit = slot.versions.filter(
        (version) => version.content === content && version.status !== 'ended',
      );
      if (hit.length === 0) continue;
      // What someone rolled away from is never fallen back on.
      for (const rollback of hit.filter(({ restores, status }) => restores && status === 'released'))
        hit.push(...slot.versions.slice(rollback.restores, slot.versions.indexOf(rollback)));
      for (const version of hit) version.status = 'ended';
      if (hit.includes(slot.rollout?.stable) || hit.includes(slot.rollout?.candidate))
        slot.rollout = undefined;
      slot.wary = true;
      delete slot.held?.writer;
    }
  }
}

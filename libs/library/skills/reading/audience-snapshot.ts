import { isPluginKey, type Scope } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { toPluginKey } from '#libs/formats/skill-format';
import { EVERYTHING, matcherOf, type Terms } from '../domain/selector-index.js';
import { OUTSIDER, type Differences } from './audiences.js';
import { identityOf } from './identity.js';
import type { Includes } from './includes.js';
import { skillsOf } from './plugin-view.js';
import {
  entryInOf,
  hasKey,
  ifServed,
  patchedView,
  resolveSkill,
  viewOf,
  type ResolvedView,
  type ServedView,
} from './resolved-view.js';
import type { DescribedEntry, Skill, SkillSnapshot, SnapshotReader } from './skill-snapshot.js';

/** It may name its marketplace, as in `chat@acme`. */
const keyOfDependency = (name: string) => toPluginKey(name.replace(/@.*/s, ''));

/** A project's or profile's own skill needs no selector, and nor does the audience's own early write. */
const isUnasked = ({ entry, revision }: Skill) => entry.scope !== GLOBAL_SCOPE || revision === entry.held;

const matchers = new WeakMap<readonly string[], ((terms: Terms) => boolean)[]>();
const matchersOf = (include: readonly string[]) =>
  getOrInsert(matchers, include, () => include.map(matcherOf));

/** By deciding entry. Views share these objects, so each takes only a reference for a skill. */
const resolved = new WeakMap<object, Skill>();

function shared(skill: Skill | undefined): Skill | undefined {
  const known = skill && getOrInsert(resolved, skill.entry, () => skill);
  return known?.revision === skill?.revision ? known : skill;
}

/**
 * A snapshot as one audience sees it. It works from the views and the index that all audiences share, so a
 * selection costs what it selects, however large the library is.
 */
export class AudienceSnapshot implements SnapshotReader {
  private readonly standInNames: ReadonlySet<string>;

  constructor(
    private readonly snapshot: SkillSnapshot,
    private readonly differences: Differences,
  ) {
    this.standInNames = new Set(
      [...differences.standIns.keys(), ...differences.withheld].map(({ name }) => name),
    );
  }

  scopes(): Scope[] {
    return this.snapshot.scopes();
  }

  entriesIn(scopes: readonly Scope[]): DescribedEntry[] {
    return this.entriesAmong(this.snapshot.entriesIn(scopes), []);
  }

  withPluginsIn(scopes: readonly Scope[]): DescribedEntry[] {
    return this.entriesAmong(this.snapshot.withPluginsIn(scopes), []);
  }

  entriesOf(key: string, scopes: readonly Scope[]): DescribedEntry[] {
    return this.entriesAmong(this.snapshot.entriesOf(key, scopes), scopes);
  }

  served(key: string, scopes: readonly Scope[]): Skill | undefined {
    return ifServed(resolveSkill(this.entriesOf(key, scopes)));
  }

  /** All that the audience can reach, selected or not. */
  view(scopes: readonly Scope[]): ResolvedView {
    if (this.differences.id === '') return this.snapshot.view(scopes);
    return this.snapshot.keep(scopes, this.differences.id, () => {
      const { base, names } = this.nearest();
      const [removed, added]: [Skill[], Skill[]] = [[], []];
      for (const name of new Set(names)) {
        const [before, after] = [base.named(name, scopes), this.named(name, scopes)];
        if (before?.entry === after?.entry && before?.revision === after?.revision) continue;
        if (before) removed.push(before);
        if (after) added.push(after);
      }
      const view = base.view(scopes);
      return removed.length + added.length > 0
        ? patchedView(view, { removed, added }, entryInOf(this))
        : view;
    });
  }

  /** Whether a skill or plugin that it can reach is among those that it is given unasked. */
  selects(scopes: readonly Scope[], includes: Includes, key: string): boolean {
    if (!includes) return true;
    // Only what a plugin may bring takes the whole selection to tell.
    if (isPluginKey(key) || this.snapshot.entriesOf(key, scopes).some(({ memberships }) => memberships))
      return hasKey(this.selected(scopes, includes), key);
    const skill = this.served(key, scopes);
    if (!skill) return false;
    const terms = this.snapshot.termsOf(skill, scopes);
    return isUnasked(skill) || includes.flatMap(matchersOf).some((matches) => matches(terms));
  }

  /** For saved selections, whose views are kept. */
  selected(scopes: readonly Scope[], includes: Includes): ServedView {
    if (!includes) return this.view(scopes);
    const variant = `${this.differences.id} ${includes.map(identityOf).join()}.`;
    return this.snapshot.keep(scopes, variant, () => this.select(scopes, includes));
  }

  /** What the selectors name, what the view's project or profile holds, and what the audience itself wrote. */
  select(scopes: readonly Scope[], includes: Includes): ResolvedView {
    if (!includes) return this.view(scopes);
    const selectors = new Set(includes.flat());
    if (selectors.has(EVERYTHING)) return this.view(scopes);
    const namedBy = this.finderIn(scopes);
    const named = new Set(this.unasked(scopes));
    for (const selector of selectors) for (const skill of namedBy(selector)) named.add(skill);
    const chosen = this.withWhatPluginsNeed([...named], scopes);
    const keys = new Set(chosen.map(({ key }) => key));
    const plugins = [...this.snapshot.pluginNames].flatMap((name) => this.named(name, scopes) ?? []);
    return viewOf([...chosen.filter(ifServed), ...plugins], entryInOf(this), ({ key }) => keys.has(key));
  }

  /** Gives the served skills and the plugins, in any state, that a selector names or that those plugins bring. */
  matchingIn(scopes: readonly Scope[]): (selector: string) => Skill[] {
    const namedBy = this.finderIn(scopes);
    return (selector) => this.withWhatPluginsNeed(namedBy(selector), scopes);
  }

  /** It resolves each name once, however many selectors ask. */
  private finderIn(scopes: readonly Scope[]): (selector: string) => Skill[] {
    const known = new Map<string, { skill?: Skill; terms?: Terms }>();
    const describe = (name: string) => {
      const skill = this.named(name, scopes);
      const isSelectable = skill && (ifServed(skill) ?? isPluginKey(skill.key));
      return isSelectable ? { skill, terms: this.snapshot.termsOf(skill, scopes) } : {};
    };
    return (selector) => {
      const matches = matcherOf(selector);
      const found: Skill[] = [];
      for (const name of this.snapshot.candidates(selector)) {
        const { skill, terms } = getOrInsert(known, name, () => describe(name));
        if (skill && terms && matches(terms)) found.push(skill);
      }
      return found;
    };
  }

  /** `scopes` are those of the view that the entries lie in. Each also answers to the owner of the org's. */
  private entriesAmong(entries: DescribedEntry[], scopes: readonly Scope[]): DescribedEntry[] {
    const { id, teams, standIns, withheld } = this.differences;
    if (id === '') return entries;
    const mayRead = (entry: DescribedEntry) => {
      if (withheld.has(entry)) return false;
      const owner = teams && this.snapshot.restrictionOf(entry, scopes);
      return !owner || teams.has(owner);
    };
    return entries.filter(mayRead).map((entry) => standIns.get(entry) ?? entry);
  }

  /** The shared audience whose view is most like this one's, and the names under which the two may differ. */
  private nearest(): { base: AudienceSnapshot; names: Iterable<string> } {
    const { snapshot, standInNames, differences } = this;
    const outsider = snapshot.seenBy(OUTSIDER);
    if (differences.teams && differences.id !== outsider.differences.id)
      return {
        base: outsider,
        names: [...standInNames, ...snapshot.audiences.restrictedTo(differences.teams)],
      };
    const base = snapshot.seenBy({ ...OUTSIDER, readsAll: true });
    return { base, names: differences.teams ? snapshot.audiences.restrictedNames : standInNames };
  }

  private named(name: string, scopes: readonly Scope[]): Skill | undefined {
    return shared(resolveSkill(this.entriesAmong(this.snapshot.named(name, scopes), scopes)));
  }

  private unasked(scopes: readonly Scope[]): Skill[] {
    return [...this.standInNames, ...this.overridesIn(scopes)]
      .flatMap((name) => this.named(name, scopes) ?? [])
      .filter(isUnasked);
  }

  private overridesIn(scopes: readonly Scope[]): string[] {
    const narrower = scopes.filter((scope) => scope !== GLOBAL_SCOPE);
    return this.snapshot.withPluginsIn(narrower).map(({ name }) => name);
  }

  /** A plugin brings its skills, and the plugins without which a client would refuse to load it. */
  private withWhatPluginsNeed(found: Skill[], scopes: readonly Scope[]): Skill[] {
    const servedAs = (key: string) => {
      const skill = shared(this.served(key, scopes));
      return skill?.key === key ? skill : undefined;
    };
    const byKey = new Map(found.map((skill) => [skill.key, skill]));
    // The loop also visits what it adds.
    for (const plugin of byKey.values()) {
      if (!isPluginKey(plugin.key)) continue;
      const needed = (plugin.state === 'active' && plugin.revision.manifest.plugin?.dependencies) || [];
      const brought = [
        ...skillsOf(plugin, servedAs, entryInOf(this)),
        ...needed.flatMap((name) => resolveSkill(this.entriesOf(keyOfDependency(name), scopes)) ?? []),
      ];
      for (const skill of brought) if (!byKey.has(skill.key)) byKey.set(skill.key, skill);
    }
    return [...byKey.values()];
  }
}

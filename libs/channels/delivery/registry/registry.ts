import { Injectable } from '@nestjs/common';
import { withNeed, type RegistryResults } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { getOrInsert, Refusal } from '#libs/shared/kernel';
import { RateLimiter } from '#libs/tenancy/limits';
import { Authenticator, systemCaller } from '#libs/tenancy/orgs';
import { Ranker, SearchIndex } from '#libs/formats/search';
import { deliveredName, PluginNeeds, ServedSkills, type Skill } from '#libs/library/skills';
import { Archives, type Archive } from '../archives.js';
import { Publications, refOf } from './publications.js';

/** Whom downloads are counted for. */
const AGENT_ID = 'registry';

const archiveNameOf = ({ revision }: Skill) => `${revision.digest}.zip`;

const notOffered = () =>
  new Refusal('not_found', 'This registry does not offer that skill or version. Search it for what it does.');

function rankerOf(skills: readonly Skill[]): Ranker {
  const index = new SearchIndex();
  for (const { key, revision } of skills) {
    const { name = '', description, whenToUse = '', tags } = revision.manifest;
    index.add(key, {
      name: `${key}\n${name}`,
      description: [description, whenToUse, ...tags].join('\n'),
      body: '',
    });
  }
  return new Ranker(
    index,
    skills.map(({ key }) => key),
  );
}

/** What an org shows to callers without a key. Nothing here reads a skill that is not on offer. */
@Injectable()
export class Registry {
  private readonly rankers = new WeakMap<readonly Skill[], Ranker>();

  constructor(
    private readonly authenticator: Authenticator,
    private readonly publications: Publications,
    private readonly archives: Archives,
    private readonly served: ServedSkills,
    private readonly pluginNeeds: PluginNeeds,
    private readonly rates: RateLimiter,
  ) {}

  /** Best first; without words, all by key. */
  async search(org: string, words: string, limit: number): Promise<RegistryResults> {
    const { head, skills } = await this.open(org);
    let found = skills.slice(0, limit);
    if (words.trim()) {
      const ranker = getOrInsert(this.rankers, skills, () => rankerOf(skills));
      found = ranker.rank(words, { limit }).flatMap(({ at }) => skills[at] ?? []);
    }
    const needs = await this.pluginNeeds.of(systemCaller(head), found);
    return {
      skills: found.map(({ key, revision: { manifest } }) => ({
        ref: refOf(head, key),
        name: manifest.name ?? key,
        description: withNeed(manifest.description, needs.get(key)),
        needsPlugin: needs.get(key),
      })),
    };
  }

  /** Where the ref's archive lies, below the server's address. */
  async archivePath(org: string, ref: string): Promise<string> {
    const { head, skills } = await this.open(org);
    const skill = skills.find(({ key }) => refOf(head, key) === ref.toLowerCase());
    if (!skill) throw notOffered();
    return `/v1/orgs/${head.slug}/registry/archives/${deliveredName(skill)}/${archiveNameOf(skill)}`;
  }

  /** `awaitTurn` calls `lookAgain` after a long wait, so that a withdrawal meanwhile applies. */
  async download(
    org: string,
    name: string,
    file: string,
    awaitTurn: (orgId: string, lookAgain: () => Promise<void>) => Promise<void>,
  ): Promise<Archive> {
    const among = (skills: readonly Skill[]) => {
      const found = skills.find((each) => archiveNameOf(each) === file && deliveredName(each) === name);
      if (!found) throw notOffered();
      return found;
    };
    const { head, skills } = await this.open(org);
    let skill = among(skills);
    await awaitTurn(head.orgId, async () => {
      const latest = await this.authenticator.headOf(head.orgId);
      skill = among(latest ? await this.publications.offered(latest) : []);
    });
    const archive = await this.archives.get(head.orgId, skill);
    await this.served.record({ ...systemCaller(head), agentId: AGENT_ID }, 'download', 'rest', [skill]);
    return archive;
  }

  /** One response for a missing org and for one that offers nothing, so that strangers learn of neither. */
  private async open(org: string): Promise<{ head: Head; skills: readonly Skill[] }> {
    const head = await this.authenticator.headOf(org.toLowerCase());
    const skills = head ? await this.publications.offered(head) : [];
    if (head && skills.length > 0) {
      await this.rates.admit(head, 'registry');
      return { head, skills };
    }
    throw new Refusal(
      'not_found',
      'There is no registry here. Check the URL, and that the org publishes a skill.',
    );
  }
}

import { Injectable } from '@nestjs/common';
import type { Audit, ImportedSkill, ImportReceipt, InstallReceipt, SourceRequest } from '#libs/contracts';
import { Heads } from '#libs/event-store';
import { quote, Refusal } from '#libs/kernel';
import { OrgSettings, type Caller } from '#libs/orgs';
import { toSkillKey, type FoundSkill } from '#libs/skill-format';
import { BUILTIN_PREFIX, Installer } from '#libs/skills';
import { callerFor, refusalOfOne } from './batch.js';
import { parseSource, sourceText, type GitSource } from './domain/source.js';
import { Repositories, type Checkout } from './repositories.js';
import { SourceAccess } from './source-http.js';
import { Upstreams } from './upstreams.js';

type Outcome = Omit<ImportedSkill, 'path' | 'key'> | { reason: string };

function outcomeOf(result: InstallReceipt | Refusal): Outcome {
  if (result instanceof Refusal)
    return result.code === 'audit_blocked'
      ? { state: 'blocked', audit: result.details.audit as Audit }
      : { reason: result.message };
  const { version, digest, state, change, audit } = result;
  return { version, digest, state, change, audit };
}

/** Installs what a source holds. Each skill is all or nothing, and one failure does not stop the rest. */
@Injectable()
export class SourceInstalls {
  constructor(
    private readonly access: SourceAccess,
    private readonly repositories: Repositories,
    private readonly upstreams: Upstreams,
    private readonly installer: Installer,
    private readonly settings: OrgSettings,
    private readonly heads: Heads,
  ) {}

  async install(caller: Caller, request: SourceRequest): Promise<InstallReceipt | ImportReceipt> {
    const { key, force } = request;
    const parsed = parseSource(request.source, (await this.settings.connections(caller.head)).sources);
    if (parsed.kind === 'git') return this.fromRepository(caller, parsed, request);
    if (parsed.kind === 'builtin') {
      if (key !== undefined && key !== parsed.key)
        throw new Refusal('invalid_request', 'A built-in skill keeps its own key. Leave out "key".');
      return this.installer.installSource(caller, BUILTIN_PREFIX + parsed.key, force);
    }
    const source = `registry:${parsed.ref}`;
    const { skill, remote } = await this.upstreams.one(caller, source);
    return this.installer.install(caller, key ?? toSkillKey(parsed.name), await skill.load(), {
      source,
      remote,
      force,
    });
  }

  private async fromRepository(
    caller: Caller,
    git: GitSource,
    { source, key, force }: SourceRequest,
  ): Promise<InstallReceipt | ImportReceipt> {
    await this.access.forCall(caller);
    const checkout = await this.repositories.checkout(caller.head, git);
    const remote = { trust: 'community', location: git.location, commit: checkout.commit } as const;
    const install = async (writer: Caller, skill: FoundSkill) =>
      this.installer.install(writer, key ?? skill.key, await skill.load(), {
        source: sourceText(source, skill.path),
        remote,
        force,
      });

    const originals = checkout.skills.filter(({ copyOf }) => !copyOf);
    const count = originals.length + checkout.skipped.length;
    if (count <= 1) return install(caller, onlySkillOf(checkout, git));
    if (key !== undefined) {
      throw new Refusal(
        'invalid_request',
        `"key" names one skill, but the source holds ${count}. Choose one with //<folder>.`,
      );
    }
    const outcomes = new Map<string, Outcome>();
    for (const skill of originals)
      outcomes.set(
        skill.key,
        outcomeOf(await install(callerFor(caller, skill.key), skill).catch(refusalOfOne)),
      );
    return this.receiptOf(caller, checkout, outcomes);
  }

  private async receiptOf(
    caller: Caller,
    checkout: Checkout,
    outcomes: Map<string, Outcome>,
  ): Promise<ImportReceipt> {
    const items: ImportedSkill[] = [];
    const skipped = checkout.skipped.map(({ path, reason }) => ({ path, reason }));
    for (const { path, key, note } of checkout.skills) {
      const outcome = outcomes.get(key);
      if (outcome && 'reason' in outcome) skipped.push({ path, reason: outcome.reason });
      else if (outcome) items.push({ path, key, ...outcome, note });
    }
    return { items, skipped, position: ((await this.heads.read(caller.orgId)) ?? caller.head).position };
  }
}

function onlySkillOf({ skills, skipped: [fault] }: Checkout, { folder }: GitSource): FoundSkill {
  const skill = skills.find(({ copyOf }) => !copyOf);
  if (skill) return skill;
  if (fault) throw new Refusal(fault.code, fault.reason);
  throw new Refusal(
    'source_not_found',
    `The repository has no SKILL.md${folder && ` in ${quote(folder)}`}. Check the //folder and the #ref.`,
  );
}

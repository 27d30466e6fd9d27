import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { SkillAddress, ExactVersion } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { UsageQueries } from './usage-queries.js';
import { UseStore } from './use-store.js';
import type { Use } from './use.js';

interface EndedRun {
  id: string;
  startedAt: Date;
  endedAt: Date;
}

/** The loads from disk that a run's reporter saw, each with its time. One that is told twice counts once. */
export function hookLoadsOf(
  { actor, agentId, head: { position } }: Caller,
  runId: string,
  loads: readonly { version: ExactVersion; at: number }[],
): Use[] {
  return loads.map(({ version: of, at }): Use => {
    const id = sha256(`${runId} ${of.scope} ${of.key} ${of.version} ${at}`).slice(0, 32);
    const counted = { count: 1, firstAt: new Date(at), lastAt: new Date(at) };
    return { id, identity: id, of, kind: 'load', channel: 'hook', agentId, actor, position, ...counted };
  });
}

/** Loads that become known when a run ends, as its agent read the skills from a disk. */
@Injectable()
export class RunLoads {
  constructor(
    private readonly queries: UsageQueries,
    private readonly store: UseStore,
  ) {}

  /** A run that is told twice counts once, and so does a load that a hook or a tool recorded during it. */
  async add(
    { orgId, actor, agentId }: Caller,
    run: EndedRun,
    versions: readonly ExactVersion[],
  ): Promise<void> {
    if (versions.length === 0) return;
    const known = await this.queries.rows(
      orgId,
      sql<SkillAddress>`
        SELECT DISTINCT scope, key FROM uses
        WHERE org_id = ${orgId} AND kind = 'load' AND agent_id = ${agentId} AND last_at >= ${run.startedAt}
          AND day >= ${run.startedAt.toISOString().slice(0, 10)} AND first_at <= ${run.endedAt} AND channel <> 'runner'`,
    );
    const uses = versions
      .filter((version) => !known.some(({ scope, key }) => scope === version.scope && key === version.key))
      .map((of): Use => {
        const id = sha256(`${run.id} ${of.scope} ${of.key}`).slice(0, 32);
        const counted = { count: 1, firstAt: run.endedAt, lastAt: run.endedAt };
        return { id, identity: id, of, kind: 'load', channel: 'runner', agentId, actor, ...counted };
      });
    await this.store.add(orgId, uses);
  }
}

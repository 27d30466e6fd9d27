import { Injectable } from '@nestjs/common';
import { sql, type Transaction } from 'kysely';
import { BackupReader, tooLarge, type Header, type Limits, type OrgSection } from '#libs/backup-format';
import type { Org, Restoration, RestoredOrg, RestoreQuery } from '#libs/contracts';
import { Projections } from '#libs/event-store';
import { Refusal } from '#libs/kernel';
import { Config, Database, Log } from '#libs/platform';
import { Credentials, type Arrival } from '../credentials.js';
import { OrgRemoval } from '../removal/org-removal.js';
import { Spool } from '../spool.js';
import { Inspector, unsound, type Inspected } from './inspector.js';
import { demandRoom } from './conflicts.js';
import { isUnused, occupantsOf } from './occupants.js';
import { OrgLoader } from './org-loader.js';
import { select } from './selection.js';

export interface RestoreRequest extends RestoreQuery {
  /** The back-up's own key. */
  key: string | undefined;
  requestId: string;
}

interface Planned {
  org: Inspected;
  isSkipped: boolean;
  credentials?: Arrival | undefined;
}

const MIN_LINE_BYTES = 64 << 20;

const keyNeeded = ({ slug }: Org, hasKey: boolean) =>
  new Refusal(
    'backup_key_needed',
    `The credentials of ${slug} are encrypted, and ${hasKey ? "the key is another back-up's" : 'no key came with the back-up'}. ` +
      "Give its key file with --key-file, add its source's secret key to SKILLHIVE_PREVIOUS_SECRET_KEYS, or restore with --without-credentials.",
  );

/** Checks the whole file and every conflict first, and then restores org by org. */
@Injectable()
export class Restores {
  /** The embedded default's own org. It gives way while it is unused, and is prepared again after a restore. */
  readyMade: { slug: string; prepare: () => Promise<unknown> } | undefined;
  private readonly limits: Limits;
  private isBusy = false;

  constructor(
    private readonly inspector: Inspector,
    private readonly loader: OrgLoader,
    private readonly credentials: Credentials,
    private readonly removal: OrgRemoval,
    private readonly projections: Projections,
    private readonly database: Database,
    private readonly log: Log,
    { maxRestoreBytes, bundleLimits }: Config,
  ) {
    this.limits = {
      maxBytes: maxRestoreBytes,
      maxLineBytes: Math.max(MIN_LINE_BYTES, 2 * bundleLimits.maxBytes),
    };
  }

  async restore(file: AsyncIterable<Uint8Array>, request: RestoreRequest): Promise<Restoration> {
    if (this.isBusy) throw new Refusal('conflict', 'Another restore is under way. Wait for its end.');
    this.isBusy = true;
    let spool: Spool | undefined;
    try {
      spool = await Spool.open();
      for await (const chunk of file) {
        if (spool.size + chunk.length > this.limits.maxBytes) throw tooLarge(this.limits.maxBytes);
        await spool.append(chunk);
      }
      const plan = await BackupReader.read(spool.read(), this.limits, (header, orgs) =>
        this.plan(header, orgs, request),
      );
      return await BackupReader.read(spool.read(), this.limits, (header, orgs) =>
        this.carryOut(header, orgs, plan, request),
      );
    } finally {
      this.isBusy = false;
      await spool?.close();
    }
  }

  private async plan(header: Header, sections: AsyncIterable<OrgSection>, request: RestoreRequest) {
    const plan = new Map<string, Planned>();
    for (const org of select(await this.inspector.inspect(header, sections), request)) {
      const { obstacles } = await this.database.inOrg(org.id, (tx) => this.survey(tx, org));
      if (obstacles.length > 0 && request.existing === 'skip') {
        plan.set(org.id, { org, isSkipped: true });
        continue;
      }
      if (org.fault) throw unsound(org.slug, org.fault);
      demandRoom(org, obstacles, request);
      const sealed = org.sealedCredentials;
      const texts = sealed ? this.credentials.unpack(sealed, org.id, header.id, request.key) : undefined;
      const discardsRest = !!request.withoutCredentials;
      if (sealed && !texts && !discardsRest) throw keyNeeded(org, !!request.key);
      const credentials = sealed ? { texts: texts ?? {}, discardsRest } : undefined;
      plan.set(org.id, { org, isSkipped: false, credentials });
    }
    return plan;
  }

  /** The orgs in this one's place, and those of them that only a replacement may remove. */
  private async survey(tx: Transaction<unknown>, org: Org, { lock = false } = {}) {
    const occupants = await occupantsOf(tx, org);
    const obstacles: Org[] = [];
    for (const occupant of occupants) {
      if (lock) await sql`SELECT take_org(${occupant.id})`.execute(tx);
      const isReadyMade = occupant.slug === this.readyMade?.slug && occupant.id !== org.id;
      if (!isReadyMade || !(await isUnused(tx, occupant.id))) obstacles.push(occupant);
    }
    return { occupants, obstacles };
  }

  private async carryOut(
    header: Header,
    sections: AsyncIterable<OrgSection>,
    plan: Map<string, Planned>,
    request: RestoreRequest,
  ): Promise<Restoration> {
    const items: RestoredOrg[] = [];
    try {
      for await (const section of sections) {
        const planned = plan.get(section.org.id);
        if (!planned) continue;
        const { id, slug, position, hash, signature } = planned.org;
        const done = planned.isSkipped
          ? { outcome: 'skipped' as const, removedCredentials: [] }
          : await this.restoreOrg(header, section, planned, request);
        items.push({ id, slug, position, hash, signature, ...done });
        if (items.length === plan.size) break;
      }
    } catch (error) {
      if (!(error instanceof Refusal) || items.length === 0) throw error;
      const progress = `The orgs before it (${items.length}) are done; --skip-existing goes on from there.`;
      throw new Refusal(error.code, `${error.message} ${progress}`, { items });
    } finally {
      if (items.length > 0) await this.readyMade?.prepare();
    }
    return { createdAt: header.createdAt, items };
  }

  private async restoreOrg(
    header: Header,
    { parts }: OrgSection,
    { org, credentials }: Planned,
    request: RestoreRequest,
  ): Promise<Pick<RestoredOrg, 'outcome' | 'removedCredentials'>> {
    const displace = async (tx: Transaction<unknown>) => {
      const { occupants, obstacles } = await this.survey(tx, org, { lock: true });
      demandRoom(org, obstacles, request);
      return occupants.map(({ id }) => id);
    };
    const displaced = await this.loader.load({ header, org, parts, credentials, displace });
    this.log.info('An org was restored', {
      requestId: request.requestId,
      orgId: org.id,
      backupId: header.id,
      displaced: displaced.join(),
    });
    const removedCredentials = credentials ? await this.credentials.settle(org.id) : [];
    for (const projection of this.projections.byName.keys())
      this.projections.wake({ orgId: org.id, projection });
    for (const orgId of displaced) await this.removal.purge(orgId);
    return { outcome: displaced.length > 0 ? 'replaced' : 'created', removedCredentials };
  }
}

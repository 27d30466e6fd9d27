import { Injectable } from '@nestjs/common';
import type { Draft, DraftDetail, DraftPage, PageQuery, Settings, StoredFile } from '#libs/shared/contracts';
import { Blobs } from '#libs/infra/event-store';
import { byText, isIncomplete, quote, Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { pageOf, toPage } from '#libs/infra/platform';
import { decodeText, parseSkillDocument, SKILL_FILE, type EncodedFile } from '#libs/formats/skill-format';
import { ReadRights } from '#libs/library/skills';
import { destinationOf, isAsSubmitted } from './domain/draft.js';
import { DraftReadModel, visibleTo } from './draft-read-model.js';
import { DraftUpgrader } from './draft-upgrader.js';
import {
  changedMeanwhile,
  expiriesOf,
  MAX_EVIDENCE,
  peopleOf,
  type Content,
  type DraftRecord,
} from './records.js';
import { SimilarSkills } from './similar-skills.js';

/** A page ends early once its bodies pass this. */
const PAGE_BYTES = 8 << 20;

interface Opened {
  record: DraftRecord;
  content: Content;
  skillFile: EncodedFile;
}

const skillFileIn = (content: Content | undefined): StoredFile | undefined =>
  content?.files.find(({ path }) => path === SKILL_FILE);

const RANK_BASE = 1e9;

/** Sorts as text: the most people first, then the most runs, then the oldest. */
const rankOf = (draft: DraftRecord): string =>
  [-peopleOf(draft), -draft.sources.length, draft.state.number].map((part) => 2 * RANK_BASE + part).join('.');

function describe({ record, content, skillFile }: Opened, { policy, memory, auditLlm }: Settings): Draft {
  const { key, state, sources } = record;
  const { audit, description, rewrittenBy } = content;
  const expiries = expiriesOf(record, memory.retentionDays);
  return {
    key,
    scope: state.scope,
    sourceScope: state.sourceScope ?? null,
    incomplete: isIncomplete(decodeText(skillFile)),
    status: 'ready',
    description,
    body: parseSkillDocument(skillFile).body,
    createdAt: state.createdAt,
    updatedAt: state.updatedAt,
    expiresAt: expiries.length === 0 ? null : new Date(Math.max(...expiries)).toISOString(),
    sourceDocId: sources[0]?.docId ?? '',
    evidence: sources.slice(0, MAX_EVIDENCE).map(({ docId, runId, at, refuted }) => ({
      docId,
      runId,
      at,
      ...(refuted && { refuted }),
    })),
    people: peopleOf(record),
    edits: record.edits ?? null,
    rewrittenBy,
    bundleHash: state.digest,
    audit,
    auditStatus: audit.verdict,
    auditFindings: audit.findings,
    approvalRequired:
      audit.verdict !== 'pass' ||
      policy.requireApproval ||
      policy.requireEvals ||
      (auditLlm.enabled && state.confidential && state.isEdited),
    submitted:
      state.submitted && isAsSubmitted(state)
        ? { scope: destinationOf(state), digest: state.submitted }
        : null,
  };
}

@Injectable()
export class DraftQueries {
  constructor(
    private readonly readModel: DraftReadModel,
    private readonly upgrader: DraftUpgrader,
    private readonly resemblances: SimilarSkills,
    private readonly settings: OrgSettings,
    private readonly blobs: Blobs,
    private readonly rights: ReadRights,
  ) {}

  async page(caller: Caller, query: PageQuery): Promise<DraftPage> {
    const { scope } = caller.view;
    const ranked = (await this.upgrader.upToDate(caller.head)).open
      .filter(visibleTo(caller, await this.rights.of(caller)))
      .filter(({ state }) => scope === GLOBAL_SCOPE || state.scope === scope)
      .map((record) => ({ record, rank: rankOf(record) }))
      .sort(byText(({ rank }) => rank));
    const page = pageOf(ranked, query, ({ rank }) => rank);
    const { opened, scanned } = await this.open(
      caller.orgId,
      page.items.map(({ record }) => record),
    );
    const nextCursor =
      toPage(page.items, { limit: scanned }, ({ rank }) => rank).nextCursor ?? page.nextCursor;
    const settings = await this.settings.read(caller.head);
    return { items: opened.map((draft) => describe(draft, settings)), nextCursor };
  }

  async get(caller: Caller, key: string): Promise<DraftDetail> {
    const record = await this.find(caller, key);
    const [draft] = (await this.open(caller.orgId, [record])).opened;
    if (!draft) throw changedMeanwhile(key);
    return {
      ...describe(draft, await this.settings.read(caller.head)),
      content: decodeText(draft.skillFile),
      frontmatter: parseSkillDocument(draft.skillFile).frontmatter,
      files: draft.content.files,
      resembles: await this.resemblances.of(caller, record),
      provenance: record.provenance ?? null,
    };
  }

  async file(caller: Caller, key: string, path: string): Promise<Buffer> {
    const { files } = await this.readModel.contentOf(caller.orgId, await this.find(caller, key));
    const wanted = files.filter((file) => file.path === path);
    const [file] = await this.readModel.filesOf(caller.orgId, key, wanted);
    if (!file) throw new Refusal('not_found', `The draft has no file ${quote(path)}. Read it for its files.`);
    return Buffer.from(file.bytes);
  }

  private async find(caller: Caller, key: string): Promise<DraftRecord> {
    const visible = visibleTo(caller, await this.rights.of(caller));
    return (await this.upgrader.upToDate(caller.head)).require(key, caller.view.scopes, visible);
  }

  /** Leaves out a draft whose text a write has erased since the request began. */
  private async open(orgId: string, records: DraftRecord[]): Promise<{ opened: Opened[]; scanned: number }> {
    const contents = await this.blobs.readJson<Content>(
      orgId,
      records.map(({ state }) => state.content),
    );
    let bytes = 0;
    const fitting = records.flatMap((record) => {
      if (bytes > PAGE_BYTES) return [];
      const content = contents.get(record.state.content);
      const { size = 0, sha256 = '' } = skillFileIn(content) ?? {};
      bytes += size;
      return { record, content, sha256 };
    });
    const files = await this.blobs.readFiles(
      orgId,
      fitting.map(({ sha256 }) => sha256),
    );
    const opened = fitting.flatMap(({ record, content, sha256 }) => {
      const skillFile = files.get(sha256);
      return content && skillFile ? { record, content, skillFile } : [];
    });
    return { opened, scanned: fitting.length };
  }
}

import type { Page, SkillAddress, VersionAddress } from './common.js';
import type { Holders } from './holdings.js';
import type { SkillReceipt } from './skills.js';
import type { UsageGap } from './usage-gaps.js';

/** The ways in which a skill leaves the server. */
export type Channel = 'rest' | 'tool' | 'mcp' | 'git' | 'well-known' | 'sync' | 'hive' | 'hook' | 'runner';

interface Exposed extends SkillAddress {
  /** The key's agent, else `X-Agent-Id`, else `key:<id>` or `link:<id>`. */
  agentId: string;
  /** For `key:<id>` and `link:<id>`: the name of that key, member or link, also after its revocation. */
  name?: string;
  /** 0 if a hook or a runner reported the load, and could not tell which version the agent had. */
  version: number;
  channels: Channel[];
  firstAt: string;
  lastAt: string;
}

export interface Loads extends Exposed {
  loads: number;
}

export interface Downloads extends Exposed {
  downloads: number;
}

/** A load put the skill before a model. A download only made a copy, and is never counted as a load. Each page has all holders. */
export interface ExposurePage extends Page<Loads>, Holders {
  /** These share the page's limit and cursor with `items`. */
  downloads: Downloads[];
  /** False if a record can have been lost, so that more agents may have had it. `gaps` says when and why. */
  complete: boolean;
  gaps: UsageGap[];
}

export interface Withdrawal extends SkillAddress {
  versions: number[];
  /** The version that this scope serves instead. */
  servedVersion: number | null;
  /** Whether this scope served one of them until now. */
  wasServed: boolean;
  /** The org's version that agents get here, as this scope has none left. */
  widerVersion: number | null;
  /** Approved versions that end too, and are not fallen back on, as a rollback went back over them. */
  passedOver: number[];
  /** Another version, which is held. From now on only an approval releases it. */
  heldVersion: number | null;
  /** The teams and projects that stayed at one of these versions, and now get what the others get. Absent if none did. */
  fixedFor?: string[];
}

export interface RecallPreview {
  digest: string;
  /** What a recall would answer. */
  withdrawn: Withdrawal[];
  /** Under the same keys, or with the same description: the versions that are nearly the same, keep its change, and stay served. */
  nearCopies: VersionAddress[];
}

export interface LiftReceipt extends SkillReceipt {
  /** False if those files were not barred. */
  lifted: boolean;
}

export interface RecallReceipt extends SkillReceipt {
  /** Every skill of the org that had a version with these bytes. */
  withdrawn: Withdrawal[];
}

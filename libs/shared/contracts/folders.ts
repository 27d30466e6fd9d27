import type { Org } from './access.js';
import type { UploadedFile } from './generated/requests.js';

export interface ServedFolder {
  /** The folder's name, under which agents receive the skill. */
  name: string;
  key: string;
  version: number;
  digest: string;
  /** Names what delivery adds to the uploaded files, if anything. A copy made under another name is out of date. */
  rendition?: string;
  /** The plugin whose files, commands, agents or servers it uses. */
  needsPlugin?: string;
}

/** All that a view serves, in one answer. */
export interface FolderIndex {
  org: Org;
  /** The view that answered, which a bound key selects by itself. */
  project: string | null;
  profile: string | null;
  /** The address to give to agents, if the operator has set one. */
  publicUrl: string | null;
  items: ServedFolder[];
}

/** The two differ in SKILL.md and `agents/openai.yaml` alone, which are delivered as agents' clients demand them. */
export const FOLDER_FORMS = ['delivered', 'uploaded'] as const;
export type FolderForm = (typeof FOLDER_FORMS)[number];

export interface FolderFiles extends ServedFolder {
  files: UploadedFile[];
}

export const MAX_FOLDERS_PER_FETCH = 1000;

export const MAX_FOLDERS_PER_ARCHIVE = 5000;
export const FOLDER_ARCHIVE_TYPE = 'application/gzip';

export interface FolderFetch {
  /** One for each of the skills that is served with that digest. */
  items: { key: string; ticket: string }[];
}

export interface CopyStatus {
  /** A `replaced` version is still approved, and another is served. Agents must not use a `withdrawn` one. */
  status: 'served' | 'replaced' | 'withdrawn';
  /** These very bytes are recalled, under whichever key. It tells them from an edit that was never uploaded. */
  recalled?: true;
}

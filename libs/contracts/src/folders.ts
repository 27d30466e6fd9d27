import type { Org } from './access.js';
import type { UploadedFile } from './skills.js';

export interface ServedFolder {
  /** The folder's name, under which agents receive the skill. */
  name: string;
  key: string;
  version: number;
  digest: string;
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

/** The two differ in SKILL.md alone, which is delivered as agents' clients demand it. */
export const FOLDER_FORMS = ['delivered', 'uploaded'] as const;
export type FolderForm = (typeof FOLDER_FORMS)[number];

export interface FolderFiles extends ServedFolder {
  files: UploadedFile[];
}

/** The JSON answers of these routes, by name. */
export interface FolderAnswers {
  FolderIndex: FolderIndex;
  FolderFiles: FolderFiles;
}

import type { FolderForm } from '#libs/shared/contracts';
import { digestOfFiles } from '#libs/formats/skill-copy';
import { deliveredName, type Contents, type ServedSkills, type Skill } from '#libs/library/skills';
import { SkillCache } from '../caches.js';
import type { Encoding, Part } from './encodings.js';

/** What a part costs beyond its bytes. */
const PART_BYTES = 200;

export interface EncodedFolder {
  parts: Part[];
  /** Of the files in that form. */
  digest: string;
}

export type SkillInForm = Skill & { form: FolderForm };

export const bytesIn = (parts: readonly Part[]): number =>
  parts.reduce((sum, part) => sum + PART_BYTES + (typeof part === 'function' ? 0 : part.length), 0);

/** Skills in one encoding, kept by their content. All skills of one call have the same form. */
export function encodedFolders(
  { served, contents }: { served: ServedSkills; contents: Contents },
  encode: Encoding,
  maxBytes: number,
): SkillCache<EncodedFolder, SkillInForm> {
  return new SkillCache({
    maxBytes,
    bytesOf: ({ parts }) => bytesIn(parts),
    variantOf: ({ form }) => form,
    async *makeEach(orgId, skills) {
      const each =
        skills[0]?.form === 'uploaded'
          ? contents.streamedFilesOfEach(orgId, skills)
          : served.filesOfEach(orgId, skills);
      for await (const [skill, files] of each) {
        const digest = digestOfFiles(files);
        yield { parts: await encode(files, { name: deliveredName(skill), digest }), digest };
      }
    },
  });
}

// Names become paths, so neither the server's responses nor the lock file are taken on trust.
import { z } from 'zod';
import { oneLine } from '#libs/shared/kernel';
import { isSkillKey } from '#libs/formats/skill-format';

const digest = z.string().regex(/^[0-9a-f]{64}$/);

const servedFolder = z.object({
  name: z.string().refine(isSkillKey, "not a skill's name"),
  key: z.string().min(1),
  version: z.int().positive(),
  digest,
  rendition: z.string().optional(),
  needsPlugin: z.string().optional(),
});

const view = {
  org: z.object({ id: z.guid(), slug: z.string() }),
  project: z.string().nullable(),
  profile: z.string().nullable(),
};

const distinct = <Item extends z.ZodType<{ name: string }>>(item: Item) =>
  z
    .array(item)
    .refine((items) => new Set(items.map(({ name }) => name)).size === items.length, 'a name is given twice');

export const folderIndex = z.object({
  ...view,
  publicUrl: z.string().nullable(),
  items: distinct(servedFolder),
});

const fileMark = z.object({
  path: z.string(),
  fingerprint: digest,
  /** What a hook takes for its fingerprint, if that differs. */
  quick: digest.optional(),
  executable: z.boolean(),
});

export const lockedSkill = servedFolder.extend({ files: z.array(fileMark) });

export const lockFile = z.object({
  format: z.literal(1),
  origin: z.object({ server: z.string(), ...view }),
  /** The last index's ETag, and a digest of its items. */
  seen: z.object({ etag: z.string().regex(/^[!-~]{1,200}$/), items: digest }).optional(),
  skills: distinct(lockedSkill),
});

export type FileMark = z.infer<typeof fileMark>;
export type LockedSkill = z.infer<typeof lockedSkill>;
export type Lock = z.infer<typeof lockFile>;
export type Origin = Lock['origin'];

export function faultOf(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return oneLine(
    issue ? `${issue.path.join('.') || 'the whole'}: ${issue.message}` : (error as Error).message,
  );
}

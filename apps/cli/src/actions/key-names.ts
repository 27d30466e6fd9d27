import { allPages, ApiError, type OrgClient } from '#libs/client';

/** Turns a key's id into its name, if the caller may list keys and that one still exists. */
export async function keyNamer(org: OrgClient): Promise<(id: string) => string> {
  const { items } = await allPages((page) => org.listKeys(page)).catch((error: unknown) => {
    if (error instanceof ApiError && error.code === 'forbidden') return { items: [] };
    throw error;
  });
  const names = new Map(items.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

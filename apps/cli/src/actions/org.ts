import { allPages } from '#libs/client';
import type { Session } from '../session.js';
import { table } from '../terminal/table.js';
import { secretLines } from '../views/secret.js';
import { remember } from './login.js';

async function useKey(session: Session, slug: string, apiKey: string): Promise<void> {
  remember(session, await session.server(), slug, apiKey);
  session.terminal.note(`Commands now use ${slug}, until "skillhive logout".`);
}

export async function create(
  session: Session,
  { slug, use }: { slug: string; use?: boolean },
): Promise<void> {
  const created = await (await session.operator()).createOrg(slug);
  session.terminal.answer(created, (org, style) =>
    secretLines(`Created the org ${style.bold(org.slug)} and an owner's key.`, org.apiKey, style),
  );
  if (use) await useKey(session, created.slug, created.apiKey);
}

export async function recover(
  session: Session,
  { slug, name, use }: { slug: string; name: string; use?: boolean },
): Promise<void> {
  const issued = await (await session.operator()).org(slug).createKey({ name, role: 'owner' });
  session.terminal.answer(issued, ({ id, apiKey }, style) =>
    secretLines(`Created the owner's key ${id}.`, apiKey, style),
  );
  if (use) await useKey(session, slug, issued.apiKey);
}

export async function list(session: Session): Promise<void> {
  const operator = await session.operator();
  session.terminal.answer(await allPages((page) => operator.listOrgs(page)), ({ items }, style) =>
    table(
      items,
      [
        { title: 'slug', cell: ({ slug }) => slug },
        { title: 'id', cell: ({ id }) => id },
      ],
      style,
      'No orgs. "skillhive org create <slug>" makes one.',
    ),
  );
}

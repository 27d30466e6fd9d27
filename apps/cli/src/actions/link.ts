import { allPages } from '#libs/client';
import { Failure } from '../failure.js';
import type { Session } from '../session.js';
import { table } from '../terminal/table.js';
import { secretLines } from '../views/secret.js';
import { shortTime } from '../views/words.js';

export async function create(session: Session, { expiresAt }: { expiresAt?: string }): Promise<void> {
  const { links } = await session.org();
  session.terminal.answer(await links.create({ expiresAt, ...session.scope }), (link, style) => [
    ...secretLines(`Created the link ${link.id}. It expires at ${link.expiresAt}.`, link.url, style),
    'Install from it with: DISABLE_TELEMETRY=1 npx skills add <link>',
  ]);
}

export async function list(session: Session): Promise<void> {
  const { links } = await session.org();
  session.terminal.answer(await allPages((page) => links.list(page)), ({ items }, style) =>
    table(
      items,
      [
        { title: 'id', cell: ({ id }) => id },
        { title: 'project', cell: ({ project }) => project, cut: 'end' },
        { title: 'profile', cell: ({ profile }) => profile, cut: 'end' },
        { title: 'created', cell: ({ createdAt }) => shortTime(createdAt) },
        { title: 'expires', cell: ({ expiresAt }) => shortTime(expiresAt) },
      ],
      style,
      'No links.',
    ),
  );
}

export async function revoke(session: Session, { id, yes }: { id: string; yes?: boolean }): Promise<void> {
  const { links } = await session.org();
  const link = (await allPages((page) => links.list(page))).items.find((item) => item.id === id);
  // The operand is neither sent nor repeated: it may be the link itself.
  if (!link) throw new Failure('not_found', 'No link has that id. "skillhive link list" shows them.');

  await session.terminal.confirm(`Revoke the link ${link.id}? It stops working at once.`, yes);
  session.terminal.json(await links.revoke(link.id));
  session.terminal.show(link, (revoked, style) => [`Revoked the link ${style.bold(revoked.id)}.`]);
}

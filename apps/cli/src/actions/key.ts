import { allPages } from '#libs/client';
import type { KeyRequest } from '#libs/contracts';
import { quote } from '#libs/kernel';
import { Failure, UsageError } from '../failure.js';
import type { Session } from '../session.js';
import { table } from '../terminal/table.js';
import { secretLines } from '../views/secret.js';
import { count, shortTime } from '../views/words.js';

export async function create(session: Session, input: Partial<KeyRequest>): Promise<void> {
  const { name, role, permissions, expiresAt, agentId, format } = input;
  if (!name) throw new UsageError('Name the key, as in "skillhive key create ci --role author".');
  if (!role && !permissions) throw new UsageError('Give the key a --role or its own --permissions.');
  const request = { name, role, permissions, expiresAt, agentId, format, ...session.scope };
  session.terminal.answer(await (await session.org()).createKey(request), ({ id, apiKey }, style) =>
    secretLines(`Created the key ${id}.`, apiKey, style),
  );
}

export async function list(session: Session): Promise<void> {
  const org = await session.org();
  session.terminal.answer(await allPages((page) => org.listKeys(page)), ({ items }, style) =>
    table(
      items,
      [
        { title: 'name', cell: ({ name }) => name, cut: 'end' },
        { title: 'role', cell: ({ role, permissions }) => role ?? permissions.join(','), cut: 'end' },
        { title: 'project', cell: ({ project }) => project, cut: 'end' },
        { title: 'profile', cell: ({ profile }) => profile, cut: 'end' },
        { title: 'agent', cell: ({ agentId }) => agentId, cut: 'end' },
        { title: 'expires', cell: ({ expiresAt }) => shortTime(expiresAt) },
        { title: 'id', cell: ({ id }) => id, paint: () => style.dim },
      ],
      style,
      'No keys.',
    ),
  );
}

export async function revoke(session: Session, { id, yes }: { id: string; yes?: boolean }): Promise<void> {
  const org = await session.org();
  const { items } = await allPages((page) => org.listKeys(page));
  const named = items.filter(({ name }) => name === id);
  const key = items.find((item) => item.id === id) ?? (named.length === 1 ? named[0] : undefined);
  if (!key && named.length > 1) {
    const ids = named.map((item) => item.id).join(', ');
    throw new Failure(
      'ambiguous',
      `${count(named.length, 'key')} are named ${quote(id)}. Give an id: ${ids}.`,
    );
  }
  // The operand is not repeated: it may be the secret itself.
  if (!key) throw new Failure('not_found', 'No key has that id or name. "skillhive key list" shows them.');

  await session.terminal.confirm(`Revoke the key ${quote(key.name)}? It stops working at once.`, yes);
  session.terminal.json(await org.revokeKey(key.id));
  session.terminal.show(key, ({ name }, style) => [`Revoked the key ${style.bold(name)}.`]);
}

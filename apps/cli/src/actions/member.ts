import { allPages, type OrgClient } from '#libs/client';
import type { Member } from '#libs/contracts';
import { quote } from '#libs/kernel';
import { Failure } from '../failure.js';
import type { Session } from '../session.js';
import { table } from '../terminal/table.js';
import { count, shortTime } from '../views/words.js';

interface Named {
  member: string;
  yes?: boolean;
}

const everyMember = (org: OrgClient) => allPages((page) => org.members.list(page));

async function find(org: OrgClient, wanted: string): Promise<Member> {
  const { items } = await everyMember(org);
  // People may choose their own names, so an id comes first.
  const byId = items.find(({ id }) => id === wanted);
  const found = byId ? [byId] : items.filter(({ name, email }) => name === wanted || email === wanted);
  const [only, another] = found;
  if (only && !another) return only;
  if (!only)
    throw new Failure(
      'not_found',
      `No member is called ${quote(wanted)}. "skillhive member list" shows them.`,
    );
  const ids = found.map(({ id }) => id).join(', ');
  throw new Failure(
    'ambiguous',
    `${count(found.length, 'member')} are called ${quote(wanted)}. Give an id: ${ids}.`,
  );
}

export async function list(session: Session): Promise<void> {
  session.terminal.answer(await everyMember(await session.org()), ({ items }, style) =>
    table(
      items,
      [
        { title: 'name', cell: ({ name }) => name, cut: 'end' },
        { title: 'e-mail', cell: ({ email }) => email, cut: 'end' },
        { title: 'role', cell: ({ role, suspended }) => (suspended ? 'suspended' : (role ?? 'none')) },
        { title: 'joined', cell: ({ joinedAt }) => shortTime(joinedAt) },
        { title: 'id', cell: ({ id }) => id, paint: () => style.dim },
      ],
      style,
      'No members. People become members by single sign-on.',
    ),
  );
}

export async function suspend(session: Session, input: Named): Promise<void> {
  const org = await session.org();
  const member = await find(org, input.member);
  await session.terminal.confirm(`Suspend ${quote(member.name)}? Their sessions end at once.`, input.yes);
  session.terminal.json(await org.members.suspend(member.id));
  session.terminal.show(member, ({ name }, style) => [`Suspended ${style.bold(name)}.`]);
}

export async function restore(session: Session, input: Named): Promise<void> {
  const org = await session.org();
  const member = await find(org, input.member);
  session.terminal.json(await org.members.restore(member.id));
  session.terminal.show(member, ({ name }, style) => [
    `Restored ${style.bold(name)}, who can sign in again.`,
  ]);
}

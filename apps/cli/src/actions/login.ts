import { SkillhiveClient } from '#libs/client';
import { forgetLogin, saveLogin } from '../connection/login.js';
import { defaultServer, serverAt, type Server } from '../connection/server.js';
import { UsageError } from '../failure.js';
import { variable } from '../host.js';
import type { Session } from '../session.js';
import { fields, shortTime } from '../views/words.js';

export function remember(session: Session, server: Server, org: string, token: string): void {
  saveLogin(session.dataDir, { url: server.isLocal ? null : server.url, org, token });
  const overriding = ['SKILLHIVE_TOKEN', 'SKILLHIVE_ORG'].filter((name) => variable(session.env, name));
  for (const name of overriding) session.terminal.note(`${name} is set, and wins over this login.`);
}

async function obtainKey({ terminal }: Session): Promise<string> {
  const key = terminal.isInteractive
    ? await terminal.ask('Key:', { hidden: true })
    : await terminal.pipedInput();
  if (!key) throw new UsageError('Give the key on standard input, at the prompt or with --key.');
  return key;
}

function serverToJoin(session: Session, url: string | undefined): Promise<Server> {
  if (url) return serverAt(session.dataDir, 'the URL given to "login"', url);
  return variable(session.env, 'SKILLHIVE_URL') ? session.server() : defaultServer(session, true);
}

export async function login(session: Session, input: { url?: string; key?: string }): Promise<void> {
  const server = await serverToJoin(session, input.url);
  const token = input.key?.trim() ?? (await obtainKey(session));
  const identity = await new SkillhiveClient({ url: server.url, token }).whoami();
  remember(session, server, identity.org.slug, token);
  session.terminal.answer(identity, ({ org, key }, style) => [
    `Logged in to ${style.bold(org.slug)} at ${server.url} as ${key.name} (${key.role ?? 'own permissions'}).`,
  ]);
}

export function logout(session: Session): void {
  session.terminal.answer({ loggedOut: forgetLogin(session.dataDir) }, ({ loggedOut }) => [
    loggedOut ? 'Logged out. The key works until it is revoked.' : 'There was no login.',
  ]);
}

export async function whoami(session: Session): Promise<void> {
  const { client } = await session.member();
  session.terminal.answer(await client.whoami(), ({ org, key }, style) =>
    fields(
      [
        ['Server', client.url],
        ['Org', style.bold(org.slug)],
        ['Key', `${key.name} (${key.id})`],
        ['Role', key.role],
        ['Permissions', key.role ? null : key.permissions.join(', ')],
        ['Project', key.project],
        ['Profile', key.profile],
        ['Agent', key.agentId],
        ['Expires', shortTime(key.expiresAt)],
      ],
      style,
    ),
  );
}

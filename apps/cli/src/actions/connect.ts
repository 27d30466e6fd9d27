import {
  CONNECTABLE,
  connectionFor,
  managedConnectionFor,
  normalizeUrl,
  type Connection,
} from '#libs/shared/client';
import { DEVICE_AGENTS } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import { UsageError } from '../failure.js';
import { assertNoScope } from '../setup/scope.js';
import { checkIndex } from '../sync/remote.js';
import type { Style } from '../terminal/style.js';

/** Snippets are neither wrapped nor indented, so they paste as they are. */
function connectView({ snippets }: Connection, style: Style): string[] {
  return snippets
    .flatMap(({ title, note, text }) => [
      '',
      style.bold(`# ${title}`),
      ...style.prose(note).map((line) => style.dim(`# ${line}`)),
      text,
    ])
    .slice(1);
}

export const connect: Action<'connect'> = async (session, { agent, managed, lockdown, windows }) => {
  if (!agent) throw new UsageError(`Name the agent: one of ${CONNECTABLE.join(', ')}.`);
  if (!managed && (lockdown || windows)) throw new UsageError('--lockdown and --windows need --managed.');
  if (managed && agent === 'mcp') throw new UsageError(`--managed is for ${DEVICE_AGENTS.join(', ')}.`);
  if (managed) assertNoScope(session, '--managed');
  const { org, project, profile, publicUrl } = checkIndex(await (await session.org()).folders.index());
  const server = normalizeUrl(publicUrl ?? (await session.server()).url);
  const place = {
    server,
    org: org.slug,
    project: project ?? undefined,
    profile: profile ?? undefined,
    team: session.scope.team,
  };
  const connection =
    managed && agent !== 'mcp'
      ? managedConnectionFor(agent, place, { lockdown, windows })
      : connectionFor(agent, place);
  session.terminal.result(connection, connectView);
};

// Recognises Skillhive's entries by their content, in whichever layout an agent has them.
import { CLIENT_FILE, VIEW_PATHS } from '#libs/shared/contracts';
import { listAt, membersAt, valueAt, type Path, type Settings } from './format.js';

export interface Handler {
  event: string;
  path: Path;
  value: unknown;
  /** The item of the event's list: the handler itself, or its group. */
  item: unknown;
}

const textAt = (value: unknown, key: string): string => {
  const found = valueAt(value, [key]);
  return typeof found === 'string' ? found : '';
};

export function handlersIn(settings: Settings): Handler[] {
  return membersAt(settings, ['hooks']).flatMap(([event]) =>
    listAt(settings, ['hooks', event]).flatMap((item, group) => {
      const path = ['hooks', event, group];
      if (valueAt(item, ['hooks']) === undefined) return [{ event, path, value: item, item }];
      return listAt(item, ['hooks']).map((value, at) => ({
        event,
        path: [...path, 'hooks', at],
        value,
        item,
      }));
    }),
  );
}

export const commandOf = (handler: unknown): string => textAt(handler, 'command');

export const isOwnHandler = ({ value }: Handler): boolean =>
  /[\\/]skillhive\.mjs['"]? hook [\w-]+$/.test(commandOf(value));

export function isOwnServer(server: unknown): boolean {
  const [client, command] = listAt(server, ['args']);
  return typeof client === 'string' && client.endsWith(CLIENT_FILE) && command === 'mcp';
}

/** For an entry with a URL on this server: the project's or profile's part of that URL, which may be empty. */
export function viewOf(entry: unknown, server: string, end: keyof typeof VIEW_PATHS): string | undefined {
  const url = textAt(entry, 'url');
  if (!url.startsWith(`${server}/`)) return undefined;
  return new RegExp(`^/v1/orgs/[^/]+(.*)/${VIEW_PATHS[end]}(?:\\?|$)`).exec(url.slice(server.length))?.[1];
}

/** A handler goes with its group if it is the last one there. */
export const removalPathOf = ({ path, item }: Handler): Path =>
  listAt(item, ['hooks']).length === 1 ? path.slice(0, 3) : path;

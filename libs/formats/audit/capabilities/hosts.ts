import { setOf } from '#libs/shared/kernel';
import type { Command } from '../model/command.js';
import { isKnownProgram } from '../programs/invoke.js';

const WHOLE_ADDRESS = /^(?:--?[\w-]{1,40}=)?((?:[a-z+]{2,16}:\/\/|git@).*)/is;
const HOST = /^(?:[a-z+]{2,16}:\/\/)?(?:[^/\s]{0,256}@)?(\[[\da-f:.]{2,45}\]|[^/:?#\s]{1,253})/;
const NAME = /^(?:localhost|\[.*|\d{8,10}|[\p{L}\d*_-]+(?:\.[\p{L}\d*_-]+)+)$/u;
const SOCKET = /^\/dev\/(?:tcp|udp)\/(.+)/i;
/** An address among their arguments is text. */
const OFFLINE = setOf(
  'echo printf write-output write-host [ test grep rg sed awk jq export local declare set',
);

/** The hosts that a command contacts. A part that only a run would reveal is `*`. */
export function hostsOf({ program, args, redirects, contacts, guessed }: Command): string[] {
  const isOffline = OFFLINE.has(program) || (guessed && !isKnownProgram(program));
  const addresses = [
    ...(contacts ?? (isOffline ? [] : args.flatMap((arg) => WHOLE_ADDRESS.exec(arg)?.[1] ?? []))),
    ...redirects.flatMap((path) => SOCKET.exec(path)?.[1] ?? []),
  ];
  return addresses.flatMap((address) => {
    if (/^file:/i.test(address) || (guessed && !/:\/\/|@/.test(address))) return [];
    const host = HOST.exec(address.toLowerCase())?.[1]?.replace(/[\uE000-\uF8FF]+/g, '*') ?? '';
    return NAME.test(host) && /[^*.]/.test(host) ? [host] : [];
  });
}

import { hasGap, hasSetting, type Transport } from './value.js';

const ADDRESS = /^(?:([a-z][a-z0-9+]{1,15}):\/\/)?(?:[^/@\s]{0,256}@)?(\[[\da-f:.]{2,45}\]|[^/:?#\s]{1,256})/;
const NUMERIC_HOST = /^(?:\[.*|(?:0x[\da-f]+|\d+)(?:\.(?:0x[\da-f]+|\d+)){0,3})$/;
const HOST_NAME = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)$/;

/** How a download from this address would travel. Undefined if the word is no address. */
export function transportOf(address: string): Transport | undefined {
  const [, scheme, host] = ADDRESS.exec(address.trimStart().toLowerCase()) ?? [];
  if (host === undefined || scheme === 'file') return undefined;
  // Nobody can step between two programs on one machine.
  if (LOCAL.test(host)) return 'secure';
  if (scheme)
    return /^(?:https|ftps|sftp|wss)$/.test(scheme) && !NUMERIC_HOST.test(host) ? 'secure' : 'insecure';
  // An address that is only known at run time gets the benefit of the doubt.
  if (hasGap(host)) return 'secure';
  // Without a scheme, download tools speak plain HTTP.
  return HOST_NAME.test(host) ? 'insecure' : undefined;
}

/** Bash opens a connection for these paths. */
export function isSocketPath(path: string): boolean {
  return /^\/dev\/(?:tcp|udp)\//i.test(path);
}

/** Where an address leads. */
export interface Destination {
  /** Undefined where the user's settings or a run decide it. A part that is unknown is `*`. */
  host: string | undefined;
  path: string;
  /** It is this machine. */
  isLocal: boolean;
  /** A setting of the user's names the host. */
  isConfigured?: boolean;
}

const LOCAL = /^(?:(?:.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$/;
const BUCKET = /^(?:s3|gs|az|r2|b2|oss)$/;
const TO_FILL_IN = /[<{]|(?:^|[.-])(?:your|my-)[\w-]*\./;

/** Reads a URL, a host, `user@host:path` or a mailbox. Undefined if the word is none of these. */
export function destinationOf(address: string): Destination | undefined {
  const text = address.trimStart().slice(0, 1024).toLowerCase();
  const [whole = '', scheme, name] = ADDRESS.exec(text) ?? [];
  if (name === undefined || scheme === 'file') return undefined;
  const host = name.replace(/[\uE000-\uF8FF]+/g, '*').replace(/(?<=\w)[*.]+$/, '');
  const place = { path: text.slice(whole.length), isLocal: LOCAL.test(host), isConfigured: hasSetting(name) };
  if (BUCKET.test(scheme ?? ''))
    return {
      ...place,
      host: host.includes('*') || TO_FILL_IN.test(`${host}.`) ? undefined : `${scheme}://${host}`,
    };
  // Data in front of a written domain still reaches that domain.
  const isWritten =
    /(?:^|\.)[\p{L}\d_-]+\.[\p{L}\d-]+$/u.test(host) || (host.length > 6 && NUMERIC_HOST.test(host));
  if (isWritten && !TO_FILL_IN.test(host)) return { ...place, host };
  return scheme || place.isLocal || /[*<{.]/.test(host) ? { ...place, host: undefined } : undefined;
}

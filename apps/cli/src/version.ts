import { readFileSync } from 'node:fs';

/** The bundler defines it for the one-file client, which has no package.json. */
declare const CLIENT_VERSION: string | undefined;

export function programVersion(): string {
  if (typeof CLIENT_VERSION === 'string') return CLIENT_VERSION;
  const manifest = readFileSync(new URL('../../../../package.json', import.meta.url), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

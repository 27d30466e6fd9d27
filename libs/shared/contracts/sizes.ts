import type { TokenUsage } from './generated/requests.js';

const UNITS = ['B', 'KiB', 'MiB', 'GiB'];

/** A size as people read it, in a refusal, the CLI or the console. */
export function formatBytes(bytes: number): string {
  const power = UNITS.findLastIndex((_, at) => bytes >= 1024 ** at);
  return power <= 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${UNITS[power]}`;
}

/** Such as `5,200 in, 640 out, 31,000 read from the cache`. */
export function describeTokens({ input, output, cacheRead, cacheWrite }: TokenUsage): string {
  const part = (count: number, words: string) => `${count.toLocaleString('en')} ${words}`;
  return [
    part(input, 'in'),
    part(output, 'out'),
    ...(cacheRead ? [part(cacheRead, 'read from the cache')] : []),
    ...(cacheWrite ? [part(cacheWrite, 'written to the cache')] : []),
  ].join(', ');
}

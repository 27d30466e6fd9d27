import picocolors from 'picocolors';
import type { OutputStream } from '../host.js';

export type Paint = (text: string) => string;

export interface Style extends Record<'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan', Paint> {
  /** The terminal's width. A pipe has none, so nothing is cut to fit it. */
  width: number;
}

const DEFAULT_WIDTH = 80;

function wantsColour(stream: OutputStream, { NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return !['0', 'false'].includes(FORCE_COLOR);
  return !!stream.isTTY && TERM !== 'dumb';
}

export function styleOf(stream: OutputStream, env: NodeJS.ProcessEnv): Style {
  const { bold, dim, red, green, yellow, cyan } = picocolors.createColors(wantsColour(stream, env));
  return {
    bold,
    dim,
    red,
    green,
    yellow,
    cyan,
    width: stream.isTTY ? stream.columns || DEFAULT_WIDTH : Infinity,
  };
}

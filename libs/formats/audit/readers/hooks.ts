import { Refusal } from '#libs/shared/kernel';
import type { EncodedFile } from '#libs/formats/skill-format';
import type { Passage } from '../model/command.js';
import { lineCounter, upToBody } from './lines.js';
import { commandPassages } from './prose.js';
import { documentOf } from './source.js';

const MAX_SOUGHT = 64;
const MAX_EVENT = 64;

/** The commands under `hooks`, in a Markdown file's frontmatter or in a JSON file. */
export function* hookPassages(text: string, file: EncodedFile): Generator<Passage> {
  const hooks = hooksOf(text, file);
  if (hooks === undefined) return;
  const pending: [node: unknown, event?: string][] = [[hooks]];
  const linesBefore = lineCounter(text);
  const section = Math.max(0, text.search(/hooks/i));
  const seen = new Set<unknown>();
  let sought = 0;

  for (const [node, event] of pending) {
    if (typeof node !== 'object' || node === null || seen.has(node)) continue;
    seen.add(node);
    const { args } = node as { args?: unknown };
    for (const [key, value] of Object.entries(node) as [string, unknown][]) {
      const trigger = event ?? (Array.isArray(node) ? undefined : key.slice(0, MAX_EVENT));
      if (typeof value !== 'string') {
        if (key !== 'args') pending.push(trigger === undefined ? [value] : [value, trigger]);
      } else if (!/^(?:type|matcher|prompt|statusMessage)$/.test(key)) {
        const position =
          sought++ < MAX_SOUGHT ? text.indexOf(value.slice(0, 24).split('\n', 1)[0] ?? '', section) : -1;
        const command =
          key === 'command' && Array.isArray(args) ? [value, ...args.map(quoted)].join(' ') : value;
        yield* commandPassages({
          text: command,
          line: linesBefore(Math.max(position, section)) + 1,
          unasked: true,
          trigger: trigger ?? 'hook',
        });
      }
    }
  }
}

function quoted(arg: unknown): string {
  return typeof arg === 'string' ? `'${arg.replaceAll("'", `'\\''`)}'` : '';
}

function hooksOf(text: string, file: EncodedFile): unknown {
  // An escape can spell the key without its letters.
  if (!/hooks|\\[xuU\n]/i.test(upToBody(text))) return undefined;
  try {
    const data: unknown = /^\s*\{/.test(text) ? JSON.parse(text) : documentOf(file).frontmatter;
    return Object.entries(data as object).flatMap(([key, value]: [string, unknown]) =>
      /^hooks$/i.test(key) ? [value] : [],
    );
  } catch (error) {
    // What cannot be parsed has no hooks for an agent either, and is still read as text.
    if (error instanceof Refusal || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

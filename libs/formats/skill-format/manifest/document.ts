import { orRefusal, Refusal } from '#libs/shared/kernel';
import { SKILL_FILE } from '../bundle/paths.js';
import { asFile, decodeText, type Encoded } from '../text.js';
import { splitAtFences, splitAtGluedFences, type FencedText } from './fences.js';
import { readToml } from './toml.js';
import type { Frontmatter } from './values.js';
import { readYaml } from './yaml.js';

export interface SkillDocument {
  /** Only JSON values. Keys are as written, unknown ones too. */
  frontmatter: Record<string, unknown>;
  /** All that follows the closing fence, with LF line ends. */
  body: string;
  /** The line on which the body starts, counted from 1. */
  bodyLine: number;
  /** What was read leniently or may not be what its author meant. */
  advice: string[];
  /** Whether a strict YAML parser reads the decoded file the same way. If not, agents need a rewrite. */
  strictYaml: boolean;
}

const MAX_ADVICE = 20;
const LEADING_COMMENT = 'Agents do not get the comment above the frontmatter. Move it below.';
const GLUED_FENCE = 'Put each "---" around the frontmatter on a line of its own.';

export function parseSkillDocument(file: Encoded): SkillDocument {
  return parseSkillText(decodeText({ path: SKILL_FILE, ...asFile(file) }));
}

/** The body of a file that is known to parse. Its frontmatter is read only if that decides where the body starts. */
export function skillBodyOf(file: Encoded): string {
  const text = decodeText({ path: SKILL_FILE, ...asFile(file) });
  const fenced = orRefusal(() => splitAtFences(text));
  const isPlain = !(fenced instanceof Refusal) && fenced.exactFences && !fenced.source.includes('---');
  return (isPlain ? fenced : parseSkillText(text)).body;
}

/** As `parseSkillDocument`, for what `decodeText` gave. */
export function parseSkillText(text: string): SkillDocument {
  const document = orRefusal(() => read(splitAtFences(text)));
  if (!(document instanceof Refusal)) return document;
  const unglued = orRefusal(() => {
    const fenced = splitAtGluedFences(text);
    return fenced && read(fenced, [GLUED_FENCE]);
  });
  if (!unglued || unglued instanceof Refusal) throw document;
  return unglued;
}

function read(fenced: FencedText, notes: string[] = []): SkillDocument {
  const { format, source, sourceLine, body, bodyLine, exactFences, followsComment } = fenced;
  const { values, advice, strictYaml } =
    format === 'toml' ? readToml(source, sourceLine) : readYamlOrToml(source, sourceLine);
  return {
    frontmatter: values,
    body,
    bodyLine,
    advice: [...notes, ...(followsComment ? [LEADING_COMMENT] : []), ...advice].slice(0, MAX_ADVICE),
    strictYaml: strictYaml && exactFences,
  };
}

function readYamlOrToml(source: string, sourceLine: number): Frontmatter {
  if (!/^[ \t]*[\w-]+[ \t]*=/.test(source.trimStart())) return readYaml(source, sourceLine);
  const advice = ['The frontmatter was read as TOML. Put it between "+++" lines.'];
  return { ...readToml(source, sourceLine), advice };
}

import { parse } from 'yaml';
import { decodeText } from '../text.js';
import { parseError } from './values.js';

export interface SkillDocument {
  frontmatter: Record<string, unknown>;
  body: string;
  bodyLine: number;
  advice: string[];
}

export function parseSkillDocument(bytes: Uint8Array): SkillDocument {
  const lines = decodeText(bytes).split('\n');
  const end = lines.indexOf('---', 1);
  if (lines[0] !== '---' || end < 0) throw parseError(1, 'there is no frontmatter');
  try {
    const frontmatter = (parse(lines.slice(1, end).join('\n')) ?? {}) as Record<string, unknown>;
    return { frontmatter, body: lines.slice(end + 1).join('\n'), bodyLine: end + 2, advice: [] };
  } catch {
    throw parseError(2, 'the frontmatter is not valid YAML');
  }
}

import { compareText, oneLine, originNote, showsCut } from '#libs/shared/kernel';
import { decodeText, frontmatterText, parseSkillDocument, type Encoded } from '#libs/formats/skill-format';
import { sentencesOf, shorten } from './prose.js';

const MAX_NAME_LENGTH = 60;
const MAX_DESCRIPTION_LENGTH = 100;
const UNTITLED = 'Untitled task';

/** What some YAML parsers refuse, even between quotes. */
const NONCHARACTERS = /[\ufeff\ufffe\uffff]/g;

export interface Lesson {
  prompt: string;
  answer: string;
  tools: readonly string[];
  category: string;
  finishedAt: Date;
}

/** A general procedure, in place of the run's own words. */
export interface Procedure {
  name: string;
  description: string;
  steps: string;
}

type Heading = Pick<Procedure, 'name' | 'description'> & Pick<Lesson, 'tools' | 'category'>;

const scalar = (text: string) => oneLine(text.replace(NONCHARACTERS, ''));
const sortedTools = (tools: readonly string[]) =>
  [...new Set(tools.map(scalar).filter(Boolean))].sort(compareText);

/** A draft's SKILL.md: its frontmatter, its name as the heading, and then the blocks. */
function skillTextOf(
  { name, description, tools, category }: Heading,
  blocks: string[],
  title = name,
): string {
  const required = sortedTools(tools);
  const frontmatter = {
    name: scalar(name),
    description: scalar(description),
    ...(required.length > 0 && { requires_tools: required }),
    metadata: { lemon: { category, synthesized: true } },
  };
  return `${[frontmatterText(frontmatter), `# ${scalar(title)}`, ...blocks].join('\n\n')}\n`;
}

export const wasCut = ({ prompt, answer }: Pick<Lesson, 'prompt' | 'answer'>): boolean =>
  showsCut(prompt) || showsCut(answer);

const noteOf = (lesson: Lesson) =>
  originNote(
    `Synthesized from a successful run on ${lesson.finishedAt.toISOString().slice(0, 10)} (UTC).`,
    wasCut(lesson),
  );

const OUTDATED_NOTE =
  /^> ((?:Synthesized|Learned) from .*\.) It needs review before it is published\.(?=\r?$)/m;

/** An earlier release's SKILL.md with today's note. Every line keeps its number, so its audit still holds. */
export const withCurrentNote = (text: string, isCut: boolean): string =>
  text.replace(OUTDATED_NOTE, (_note, origin: string) => originNote(origin, isCut));

export function plainDraftOf(lesson: Lesson): string {
  const title = sentencesOf(lesson.prompt).map(scalar).find(Boolean) ?? UNTITLED;
  const tools = sortedTools(lesson.tools);
  const names = {
    name: shorten(title, MAX_NAME_LENGTH),
    description: shorten(title, MAX_DESCRIPTION_LENGTH),
  };
  return skillTextOf({ ...lesson, ...names }, [
    noteOf(lesson),
    '## Task Pattern',
    ...(tools.length > 0 ? [`Tools used: ${tools.join(', ')}`] : []),
    lesson.prompt.trim(),
    '## Approach',
    lesson.answer.trim(),
  ]);
}

export function rewrittenDraftOf(lesson: Lesson, { name, description, steps }: Procedure): string {
  const heading = { ...lesson, name: shorten(scalar(name), MAX_NAME_LENGTH), description };
  return skillTextOf(heading, [noteOf(lesson), steps]);
}

/** The SKILL.md of a draft that was made from steps. */
export const procedureText = (procedure: Procedure & { title: string }, category: string): string =>
  skillTextOf({ ...procedure, category, tools: [] }, [procedure.steps], procedure.title);

/** The SKILL.md with a new body. One that brings frontmatter of its own is the whole file. */
export function withBody(skillFile: Encoded, body: string): string {
  if (/^\s*(---|\+\+\+)[ \t]*\r?\n\s*["']?[\w-]+["']?[ \t]*[:=]/.test(body)) return body;
  const head = decodeText(skillFile).split('\n', parseSkillDocument(skillFile).bodyLine - 1);
  return [...head, body].join('\n');
}

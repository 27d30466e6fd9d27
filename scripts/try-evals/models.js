// Scripted models that know how to write a release note only if they have loaded a skill that says how.
import { say, shell } from '../try-clients/codex-model.js';

const wordsOf = (text) => new Set(text.toLowerCase().match(/[a-z]{4,}/g));

/** The listed skill that shares most words with the request, if it shares two or more. */
function choose(request, listed) {
  const asked = wordsOf(request);
  const scored = listed.map((skill) => ({
    ...skill,
    score: [...wordsOf(`${skill.name} ${skill.description}`)].filter((word) => asked.has(word)).length,
  }));
  return scored.filter(({ score }) => score >= 2).sort((left, right) => right.score - left.score)[0];
}

const requestIn = (text) => [...text.matchAll(/Please ([^\n]+)/g)].at(-1)?.[1] ?? '';
const headingIn = (text) => /Head the note with "([^"]+)"/.exec(text)?.[1] ?? 'Changes';

/** Every string in a value, a line each. */
const textIn = (value) =>
  typeof value === 'object' && value ? Object.values(value).map(textIn).join('\n') : String(value);

export function claudeModel({ messages, system }) {
  const text = textIn([system, messages]);
  const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const hasCalled = (tool) => blocks.some(({ type, name }) => type === 'tool_use' && name === tool);
  const use = (name, input) => ({ type: 'tool_use', id: `toolu_${crypto.randomUUID()}`, name, input });
  const listed = [...text.matchAll(/^- ([\w:-]+): (Use for .+)$/gm)].map(([, name, description]) => ({
    name,
    description,
  }));
  const request = requestIn(text);
  const skill = choose(request, listed);
  if (skill && !hasCalled('Skill')) return use('Skill', { skill: skill.name });
  if (!request.includes('NOTE.md')) return { type: 'text', text: 'Done.' };
  const heading = headingIn(text);
  if (!hasCalled('Write')) return use('Write', { file_path: 'NOTE.md', content: `${heading}\n` });
  return { type: 'text', text: `Wrote ${heading}.` };
}

export function codexModel({ input, instructions }) {
  const text = textIn([instructions, input]);
  const hasRun = (word) =>
    input.some((item) => item.type === 'function_call' && item.arguments.includes(word));
  const roots = new Map([...text.matchAll(/^- `(r\d+)` = `(.+)`$/gm)].map(([, name, path]) => [name, path]));
  const listed = [...text.matchAll(/^- ([\w:-]+): (.*)\(file: (r\d+)(\/.+)\)$/gm)].map(
    ([, name, description, root, path]) => ({ name, description, file: roots.get(root) + path }),
  );
  const request = requestIn(text);
  const skill = choose(request, listed);
  if (skill && !hasRun('SKILL.md')) return shell(`cat ${skill.file}`);
  if (!request.includes('NOTE.md')) return say('Done.');
  const heading = headingIn(text);
  return hasRun('NOTE.md') ? say(`Wrote ${heading}.`) : shell(`echo ${heading} > NOTE.md`);
}

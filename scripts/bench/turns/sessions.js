// Reads labelled sessions. test/fixtures/turns/README.md describes their format.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';

const text = z.string().min(1);
const rejected = z.literal(true).optional();

const Step = z.union([
  z.strictObject({ say: text }),
  z.strictObject({ read: text, out: text.default('…') }),
  z.strictObject({
    edit: text,
    from: text.default('before'),
    to: text.default('after'),
    missed: z.literal(true).optional(),
    rejected,
  }),
  z.strictObject({ write: text, to: text.default('new'), rejected }),
  z.strictObject({
    run: text,
    exit: z.int().default(0),
    out: z.string().default(''),
    background: z.literal(true).optional(),
    rejected,
  }),
  z.strictObject({ report: z.enum(['success', 'partial', 'failure', 'aborted']) }),
]);

const Turn = z
  .strictObject({
    prompt: text,
    steps: z.array(Step).default([]),
    /** A turn without one was interrupted. */
    answer: text.optional(),
    label: z.string().regex(/^(?:(?:success|failure) (?:reply|check|agent)|unknown [a-z-]+)$/),
  })
  .refine(({ steps, answer }) => !steps.some((step) => step.rejected) || (!answer && steps.at(-1).rejected), {
    error: 'A rejected step ends its turn, which then has no answer',
  })
  .transform(({ label, prompt, ...turn }) => {
    const [outcome, evidence] = label.split(' ');
    return { ...turn, prompt: prompt.trim(), outcome, evidence };
  });

function sessionOf(document, name) {
  const [fault] = document.errors;
  if (fault) throw new Error(`${name}: ${fault.message}`);
  const { data: turns, error } = z.array(Turn).min(1).safeParse(document.toJS());
  if (error) throw new Error(`${name}:\n${z.prettifyError(error)}`);
  return { name, cwd: `/home/dev/${name}`, turns };
}

/** Each document of each YAML file is a session, named by the file and its place there. */
export function sessionsIn(folder) {
  const files = readdirSync(folder).filter((file) => file.endsWith('.yaml'));
  if (files.length === 0) throw new Error(`There is no .yaml file in ${folder}. Name a folder of sessions.`);
  return files
    .sort()
    .flatMap((file) =>
      parseAllDocuments(readFileSync(join(folder, file), 'utf8')).map((document, index) =>
        sessionOf(document, `${basename(file, '.yaml')}-${index + 1}`),
      ),
    );
}

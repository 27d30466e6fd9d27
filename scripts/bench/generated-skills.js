import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { seededRandom } from './measure.js';

const SKILLS_PER_IMPORT = 500;
const VOCABULARY = 50_000;
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));

const random = seededRandom(1);

/** Drawn by Zipf's law, so a few words are in every skill and most are in few. */
function word() {
  let text = '';
  const rank = Math.floor(VOCABULARY ** random()) + SYLLABLES.length;
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    text += SYLLABLES[rest % SYLLABLES.length];
  return text;
}
export const words = (count) => Array.from({ length: count }, word).join(' ');
const section = () => `## ${words(3)}\n\n${words(40)}.\n\n${words(40)}.\n\n`;
export const skillText = (description = words(25)) =>
  `---\ndescription: ${description}.\n---\n${Array.from({ length: 4 }, section).join('')}`;

const plainFiles = () => ({ 'SKILL.md': skillText() });

export async function orgOfSize(server, size, slug = `skills-${size}`, filesOf = plainFiles) {
  const org = await server.createOrg(slug);
  for (let first = 0; first < size; first += SKILLS_PER_IMPORT) {
    const zip = new ZipFile();
    for (let number = first; number < Math.min(first + SKILLS_PER_IMPORT, size); number++)
      for (const [path, text] of Object.entries(filesOf()))
        zip.addBuffer(Buffer.from(text), `skill-${number}/${path}`, { compress: false });
    zip.end();
    await org.call('/imports', 'POST', await buffer(zip.outputStream));
  }
  const { total } = JSON.parse(await org.call('/skills?limit=1')).listing;
  if (total < size) throw new Error(`Only ${total} of ${size} skills are served.`);
  return org;
}

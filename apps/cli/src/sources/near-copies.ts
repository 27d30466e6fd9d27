import { TRIGGER_LIMITS, type NearCopy } from '#libs/shared/contracts';
import { chunks, finish, Refusal } from '#libs/shared/kernel';
import { findLocalServer } from '#libs/shared/local';
import { documentOf } from '#libs/formats/audit';
import { nearCopiesOf, type Summary } from '#libs/formats/search';
import { readManifest, SKILL_FILE, type Bundle, summaryOf } from '#libs/formats/skill-format';
import { clientFor } from '../connection/client.js';
import { chosenServer } from '../connection/server.js';
import { messageOf } from '../failure.js';
import type { Session } from '../session.js';

const PROBE = { retries: 0, timeoutMs: 3000 };

/** `served`: it is in the org's library, and not among the skills on disk. */
export type PlacedCopy = NearCopy & { served: boolean };

/** Undefined for a skill that no agent chooses: one that only a person can invoke, or that cannot be read. */
export function summaryIn(key: string, { files }: Bundle): Summary | undefined {
  const file = files.find(({ path }) => path === SKILL_FILE);
  try {
    const manifest = file && readManifest(documentOf(file));
    if (!manifest || manifest.disableModelInvocation) return undefined;
    const description = summaryOf(manifest);
    return { key, description: description.slice(0, TRIGGER_LIMITS.comparedChars) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

/** It starts no server, and one that is out of reach costs only a warning. */
async function servedCopiesOf(session: Session, skills: Summary[]): Promise<NearCopy[][]> {
  try {
    if (!(await chosenServer(session)) && !(await findLocalServer(session.dataDir))?.url) return [];
    await clientFor(await session.server(), PROBE).health();
    const { evals } = await session.org();
    const found: NearCopy[][] = [];
    for (const some of chunks(skills, TRIGGER_LIMITS.skills))
      found.push(...(await evals.findNearCopies({ skills: some })).items.map((item) => item.nearCopies));
    return found;
  } catch (error) {
    session.terminal.warn(`The descriptions were not compared with the library's. ${messageOf(error)}`);
    return [];
  }
}

/** For each skill, those among them and in the library whose descriptions it nearly copies. */
export async function findNearCopies(
  session: Session,
  skills: Summary[],
  { offline = false },
): Promise<Map<Summary, PlacedCopy[]>> {
  const onDisk = finish(nearCopiesOf(skills, skills));
  const served = offline || skills.length === 0 ? [] : await servedCopiesOf(session, skills);
  // A skill on disk is about to replace the served one under its key.
  const keys = new Set(skills.map(({ key }) => key));
  return new Map(
    skills.map((skill, at) => [
      skill,
      [
        ...(onDisk[at] ?? []).map((copy) => ({ ...copy, served: false })),
        ...(served[at] ?? []).flatMap((copy) => (keys.has(copy.key) ? [] : { ...copy, served: true })),
      ],
    ]),
  );
}

import { ApiError, type SkillsClient } from '#libs/shared/client';
import {
  MAX_BATCH_ITEMS,
  type InstallReceipt,
  type KeyedUpload,
  type SkillUpload,
} from '#libs/shared/contracts';
import { chunks, Refusal } from '#libs/shared/kernel';
import { encodeUpload, type FoundSkill } from '#libs/formats/skill-format';
import { sendInBatches } from '../batches.js';
import { concernsOneRequest } from '../failure.js';
import { mapConcurrently } from '../pool.js';

const REQUESTS_AT_ONCE = 4;
/** Of the files' contents in one request. A larger skill goes alone. */
const BATCH_CHARACTERS = 2 << 20;
/** One item of a batch, or the batch's size, can be the cause of these. */
const FAULTS_OF_A_BODY = [400, 413];

/** A `Refusal` is the CLI's own, for files that it could not read. */
export type Uploaded = InstallReceipt | ApiError | Refusal;

interface Loaded<Skill> {
  skill: Skill;
  upload: KeyedUpload;
}

const sizeOf = ({ files }: KeyedUpload) => files.reduce((sum, { content }) => sum + content.length, 0);

function sendAlone(skills: SkillsClient, { key, ...upload }: KeyedUpload): Promise<Uploaded> {
  return skills.upload(key, upload).catch((error: unknown) => {
    if (concernsOneRequest(error)) return error;
    throw error;
  });
}

async function* send<Skill>(skills: SkillsClient, batch: Loaded<Skill>[]): AsyncGenerator<[Skill, Uploaded]> {
  const [first, second] = batch;
  if (!first) return;
  if (!second) {
    yield [first.skill, await sendAlone(skills, first.upload)];
    return;
  }
  const answered = await sendInBatches(batch, (some) =>
    skills.uploadMany({ items: some.map(({ upload }) => upload) }),
  );
  const errors = answered.map(([, result]) => result);
  for (const [{ skill, upload }, result] of answered) {
    if (result instanceof ApiError && !concernsOneRequest(result)) throw result as ApiError;
    const isOfAll = errors.indexOf(result) !== errors.lastIndexOf(result);
    const mayPassAlone = isOfAll && result instanceof ApiError && FAULTS_OF_A_BODY.includes(result.status);
    yield [skill, mayPassAlone ? await sendAlone(skills, upload) : result];
  }
}

/** Uploads skills in batches, with few of them in memory, and tells `done` how each one fared. */
export async function uploadAll<Skill extends FoundSkill>(
  skills: SkillsClient,
  found: readonly Skill[],
  optionsOf: (skill: Skill) => Omit<SkillUpload, 'files'>,
  done: (skill: Skill, result: Uploaded) => Promise<void>,
): Promise<void> {
  // A few skills still go side by side, as an LLM reviewer takes seconds for each.
  const share = Math.min(MAX_BATCH_ITEMS, Math.ceil(found.length / REQUESTS_AT_ONCE));
  await mapConcurrently([...chunks(found, share)], REQUESTS_AT_ONCE, async (some) => {
    let [batch, size] = [[] as Loaded<Skill>[], 0];
    const flush = async () => {
      for await (const [skill, result] of send(skills, batch)) await done(skill, result);
      [batch, size] = [[], 0];
    };
    for (const skill of some) {
      let upload: KeyedUpload;
      try {
        upload = { key: skill.key, files: encodeUpload(await skill.load()), ...optionsOf(skill) };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        await done(skill, error);
        continue;
      }
      if (size + sizeOf(upload) > BATCH_CHARACTERS) await flush();
      batch.push({ skill, upload });
      size += sizeOf(upload);
    }
    await flush();
  });
}

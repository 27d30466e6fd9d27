import type { Run } from '#libs/shared/contracts';

/** A smaller difference may be the time that the request took to arrive. */
export const TOLERANCE_MS = 120_000;

/** By how much a reporter's clock is behind the server's, as far as `sentAt` shows it. */
export function clockErrorOf(sentAt: string | undefined, now: number): number {
  const error = sentAt ? now - Date.parse(sentAt) : 0;
  return Math.abs(error) > TOLERANCE_MS ? error : 0;
}

/** The run with its times by the server's clock. One that would end in the future moves back as a whole. */
export function onServerClock(run: Run, clockError: number, now: number): Run {
  const shift = Math.min(clockError, run.finishedAt ? now - Date.parse(run.finishedAt) : Infinity);
  if (shift === 0) return run;
  const moved = (time: string | undefined) => time && new Date(Date.parse(time) + shift).toISOString();
  const skills = run.skills?.map((skill) => ({ ...skill, loadedAt: moved(skill.loadedAt) }));
  return { ...run, finishedAt: moved(run.finishedAt), ratedAt: moved(run.ratedAt), skills };
}

/** A load is no later than its run's end. One from before `earliest` is not believed, and gets that end too. */
export function timeOfLoad(loadedAt: string | undefined, finishedAt: number, earliest: number): number {
  const claimed = loadedAt ? Date.parse(loadedAt) : finishedAt;
  return claimed < earliest && finishedAt > earliest ? finishedAt : Math.min(claimed, finishedAt);
}

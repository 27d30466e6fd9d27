import { z } from 'zod';
import { MAX_USAGE_NAMES, USAGE_NAME, type Lease, type RunUsage } from '#libs/shared/contracts';
import { providerOf } from '#libs/shared/kernel';
import { decodeText } from '#libs/formats/skill-format';
import { entryAt, readPlainFile } from '../disk.js';
import type { AgentOutput } from './agent-output.js';
import type { SkillFinder } from './work-folder.js';

const MAX_REPORT_BYTES = 65_536;

const name = z.string().regex(USAGE_NAME);
const Report = z
  .object({
    provider: name,
    model: name,
    tools: z.array(name),
    skills: z.array(name),
    unrated: z.boolean(),
    tokens: z.int().nonnegative().optional().catch(undefined),
    costUsd: z.number().nonnegative().optional().catch(undefined),
  })
  .partial();
export type Report = z.infer<typeof Report>;

/** What the command wrote to `SKILLHIVE_RUN_REPORT`. Undefined if that cannot be used. */
export async function readReport(path: string): Promise<Report | undefined> {
  try {
    const entry = entryAt(path);
    if (!entry) return {};
    if (!entry.isFile() || entry.size > MAX_REPORT_BYTES) return undefined;
    return Report.parse(JSON.parse(decodeText(await readPlainFile(path))));
  } catch {
    return undefined;
  }
}

export function usageOf(lease: Lease, output: AgentOutput, report: Report, find: SkillFinder): RunUsage {
  const model = report.model ?? output.model ?? name.safeParse(lease.model).data;
  // The curator's review reads skills to judge them. How it ends says nothing of theirs.
  const names = lease.jobId === null ? [] : [...output.skills, ...(report.skills ?? [])];
  const skills = new Map(names.flatMap((one) => find(one) ?? []).map((skill) => [skill.key, skill]));
  return {
    provider: report.provider ?? providerOf(model),
    model,
    tools: [...new Set([...output.tools, ...(report.tools ?? [])])].slice(0, MAX_USAGE_NAMES),
    skills: [...skills.values()].slice(0, MAX_USAGE_NAMES),
  };
}

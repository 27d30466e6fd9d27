import { ApiError, type OrgClient } from '#libs/client';
import type { UsedSkill } from '#libs/contracts';
import { skillKeyOf } from '#libs/kernel';

const MAX_SKILLS = 100;

/** Asks the library's history what it served when a skill was loaded. */
export class PastVersions {
  /** False once the key has proved unable to read that history. */
  mayRead = true;
  private readonly inLibrary = new Map<string, boolean>();

  constructor(
    private readonly org: OrgClient,
    private readonly slug: string,
  ) {}

  async of(loads: Map<string, number>): Promise<UsedSkill[]> {
    const used: UsedSkill[] = [];
    for (const [name, at] of [...loads].slice(0, MAX_SKILLS)) {
      const key = skillKeyOf(name, this.slug);
      if (!key || !this.mayRead) continue;
      // Most names are local skills, and cost one request however often they were used.
      if (!this.inLibrary.has(key)) this.inLibrary.set(key, !!(await this.find(key)));
      const then = this.inLibrary.get(key) ? await this.find(key, new Date(at).toISOString()) : undefined;
      if (then?.state === 'active') used.push({ key: then.key, version: then.version });
    }
    return used;
  }

  private async find(key: string, asOf?: string) {
    if (!/^\w[\w .-]*$/.test(key)) return undefined;
    try {
      return await this.org.skills.get(key, { asOf });
    } catch (error) {
      if (!(error instanceof ApiError) || ![400, 403, 404, 410, 422].includes(error.problem.status))
        throw error;
      if (error.code === 'forbidden') this.mayRead = false;
      return undefined;
    }
  }
}

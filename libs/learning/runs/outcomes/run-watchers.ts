import { Injectable } from '@nestjs/common';
import type { OutcomeCounts } from '#libs/shared/contracts';
import { ExtensionPoint } from '#libs/infra/platform';
import type { SkillHistory } from '#libs/library/skills';

export interface RunWatcher {
  /** Must be safe to repeat. Gives the number of runs that it weighed, by which a busy skill's looks are paced. */
  look(orgId: string, skill: SkillHistory, counts: ReadonlyMap<number, OutcomeCounts>): Promise<number>;
}

/** Whatever decides from a skill's runs. Each is called soon after the skill has had new or revised ones. */
@Injectable()
export class RunWatchers extends ExtensionPoint<RunWatcher> {}

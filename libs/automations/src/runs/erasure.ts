import type { Board } from './board.js';

/** A profile's runs are reported under its id as the agent's. */
export async function eraseRunsOf({ tx, facts }: Board, profile: string): Promise<void> {
  await tx
    .updateTable('automationRuns')
    .set({ output: null, error: null })
    .where('orgId', '=', facts.orgId)
    .where('profile', '=', profile)
    .where((where) => where('output', 'is not', null).or('error', 'is not', null))
    .execute();
}

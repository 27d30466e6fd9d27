import { UsageError } from '../failure.js';
import type { Session } from '../session.js';

/** A device gets all that its person is served, so a narrower scope would be ignored without a word. */
export function assertNoScope({ scope }: Session, what: string): void {
  if (scope.project ?? scope.profile ?? scope.team)
    throw new UsageError(
      `${what} gives each person all their skills, and takes no --project, --profile or --team.`,
    );
}

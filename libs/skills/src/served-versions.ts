import type { Scope, VersionStatus } from '#libs/contracts';
import type { Streams } from '#libs/event-store';
import { skillAggregate, skillStreamId } from './aggregate.js';

const NEVER_SERVED: VersionStatus[] = ['pending', 'rejected', 'superseded'];

/** The numbers of a skill's versions that agents may have been served, at any time. */
export async function versionsEverServed(
  streams: Streams,
  orgId: string,
  { scope, key }: { scope: Scope; key: string },
): Promise<Set<number>> {
  const { state } = await streams.load(orgId, skillAggregate, skillStreamId(scope, key));
  const served = state.versions.filter(({ status }) => !NEVER_SERVED.includes(status));
  return new Set(served.map(({ revision }) => revision.version));
}

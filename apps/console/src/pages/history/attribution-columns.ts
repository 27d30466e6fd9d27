import type { OrgClient } from '#libs/shared/client';
import { MAX_ACTOR_IDS, type Attribution } from '#libs/shared/contracts';
import type { CsvColumns } from '#libs/formats/csv';
import { isActorId } from '../../ui/actor.js';

type MaybeActor = string | null | undefined;
type NameOf = (actor: MaybeActor) => MaybeActor;

/** An actor without a name stands for itself. */
export async function readNames(org: OrgClient, actors: MaybeActor[]): Promise<NameOf> {
  const ids = [...new Set(actors.flatMap((id) => (id && isActorId(id) ? id : [])))];
  const names = new Map<string, string>();
  for (let start = 0; start < ids.length; start += MAX_ACTOR_IDS) {
    const { items } = await org.members.names(ids.slice(start, start + MAX_ACTOR_IDS));
    for (const { id, name } of items) names.set(id, name);
  }
  return (id) => id && (names.get(id) ?? id);
}

/** Who submitted a row's version, and who approved it. */
export const attributionColumns = <Row>(
  of: (row: Row) => Attribution | undefined,
  nameOf: NameOf,
): CsvColumns<Row> => ({
  submittedBy: (row) => of(row)?.submittedBy,
  submitterName: (row) => nameOf(of(row)?.submittedBy),
  submittedAt: (row) => of(row)?.submittedAt,
  approvedBy: (row) => of(row)?.decidedBy,
  approverName: (row) => nameOf(of(row)?.decidedBy),
  approvedAt: (row) => of(row)?.decidedAt,
  waivedRule: (row) => of(row)?.waiver?.rule,
});

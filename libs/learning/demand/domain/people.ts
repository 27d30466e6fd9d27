import { groupBy } from '#libs/shared/kernel';

export interface Asker {
  /** Whose credential it was. Nobody can choose theirs. */
  holder: string;
  /** The person, who may be only a label. */
  subject: string;
}

export const peopleIn = (askers: readonly Asker[]): number =>
  new Set(askers.map(({ subject }) => subject)).size;

/** One key is one voice whatever it names, and so is one person with several keys. */
export const voicesIn = (askers: readonly Asker[]): number =>
  Math.min(new Set(askers.map(({ holder }) => holder)).size, peopleIn(askers));

/**
 * Those whose text may be told of: all, if they are enough voices. Otherwise those of a key that alone names enough
 * people, as a gateway does. So labels unlock no text but that of their own key.
 */
export function quorumIn<Some extends Asker>(askers: readonly Some[], minPeople: number): readonly Some[] {
  if (voicesIn(askers) >= minPeople) return askers;
  return [...groupBy(askers, ({ holder }) => holder).values()]
    .filter((own) => peopleIn(own) >= minPeople)
    .flat();
}

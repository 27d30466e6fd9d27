/** Searches that ask for the same thing, and that no skill covers. */
export interface DemandGroup {
  /** The longest phrases that `minPeople` people all wrote, in lower case. A single word is a phrase too. */
  phrases: string[];
  people: number;
  searches: number;
  /** The day (UTC) of the newest. */
  lastAskedOn: string;
}

export interface DemandReport {
  /** The group that most people asked for comes first. */
  items: DemandGroup[];
  minPeople: number;
  /** How far back it looks. */
  days: number;
  /** False while the flag `session_search` is off. Nothing is then kept or shown. */
  recording: boolean;
}

export const describeDemand = ({ minPeople, days, recording }: DemandReport): string =>
  recording
    ? `It covers the last ${days} days, and shows only words that at least ${minPeople} people wrote.`
    : 'Searches are not kept, because the flag session_search is off.';

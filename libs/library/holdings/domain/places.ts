import type { CopyLocation, CopyPlace, DeviceAgent } from '#libs/shared/contracts';

/** The places in which a device has some files, as bits. They are stored, so none may ever change its meaning. */
export type Places = number;

/** No place: the device's person was allowed to see these files at some report that had them. */
export const WAS_VISIBLE = 1;

/** The bit above each says that the copy there is edited. */
const BITS: Record<DeviceAgent, Record<CopyPlace, number>> = {
  'claude-code': { skills: 1 << 1, 'plugin-cache': 1 << 3 },
  codex: { skills: 1 << 5, 'plugin-cache': 1 << 7 },
  cursor: { skills: 1 << 9, 'plugin-cache': 1 << 11 },
};

const LOCATIONS = Object.entries(BITS).flatMap(([agent, places]) =>
  Object.entries(places).map(([place, bit]) => ({
    agent: agent as DeviceAgent,
    place: place as CopyPlace,
    bit,
  })),
);
const EVERYWHERE = LOCATIONS.reduce((all, { bit }) => all | bit, 0);

export const placesOf = ({ agent, place, edited }: CopyLocation): Places =>
  BITS[agent][place] * (edited ? 3 : 1);

export const locationsIn = (places: Places): CopyLocation[] =>
  LOCATIONS.filter(({ bit }) => places & bit).map(({ agent, place, bit }) => ({
    agent,
    place,
    ...(!!(places & (bit << 1)) && { edited: true }),
  }));

/** False for files that a device has fetched and not yet reported. */
export const isPlaced = (places: Places): boolean => !!(places & EVERYWHERE);

export const isEdited = (places: Places): boolean => !!(places & (EVERYWHERE << 1));

export function hasEveryAgent(agents: readonly DeviceAgent[]): (places: Places) => boolean {
  const ofEach = agents.map((agent) => BITS[agent].skills | BITS[agent]['plugin-cache']);
  return (places) => ofEach.every((bits) => places & bits);
}

export const covers = (places: Places, others: Places): boolean => !(others & EVERYWHERE & ~places);

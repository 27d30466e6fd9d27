import type { TeamId } from './people.js';
import type { Stage } from './stage.js';

/** Each is asked by another person of the team. */
const SEARCHES: [TeamId, string[]][] = [
  [
    'platform',
    [
      'renew an expiring TLS certificate',
      'renew an expiring TLS certificate on the gateway',
      'how do I renew an expiring TLS certificate',
      'wildcard TLS certificate is expiring',
      'renew TLS certificate',
    ],
  ],
  [
    'support',
    [
      'translate subtitles into Japanese',
      'translate subtitles into Japanese for a webinar',
      'please translate subtitles into Japanese',
      'translate subtitles into Korean',
    ],
  ],
  [
    'data',
    ['geocode postal addresses', 'geocode postal addresses in bulk', 'geocode postal addresses offline'],
  ],
];

export async function searchInVain({ crews }: Stage): Promise<void> {
  for (const [team, queries] of SEARCHES)
    for (const [at, q] of queries.entries()) await crews.get(team)?.people[at]?.org.skills.search({ q });
}

// The report of a large org. Its rows are written straight into Postgres, as intake is measured elsewhere.
import { query } from '../../test/support/services.js';
import { orgOfSize } from './generated-skills.js';
import { median, printTable, timed } from './measure.js';
import { withServer, withServices } from './server.js';
import { inBatches, SELECTIONS, upTo } from './teamed-orgs.js';

const TEAMS = 30;
const PEOPLE = 2000;
const REPEATS = 3;

/** Four runs in five use one skill, and the fifth two. A few skills have most of the use. One person in ten has two teams. */
const FILL = `
  INSERT INTO run_skills (org_id, run_seq, run_id, scope, key, version, subject, teams, started_at, finished_at, ingested_at, outcome, basis, tokens)
  SELECT $1, seq, md5(seq::text), 'global', 'skill-' || (skill + nth) % $3, 1, md5(person::text),
    ARRAY['team-' || person % ${TEAMS}] || CASE WHEN person % 10 = 0 THEN ARRAY['team-' || (person + 1 + person / 100) % ${TEAMS}] END,
    at, at, at, outcome, CASE WHEN outcome <> 'unknown' THEN (ARRAY['person', 'reply', 'check', 'agent'])[1 + seq % 4] END, 30000 + seq % 999
  FROM (
    SELECT seq, floor($3::int ^ random())::int AS skill, floor(${PEOPLE} * random() ^ 2)::int AS person,
      now() - interval '89 days' * (1 - seq::float / $2::int) AS at,
      (ARRAY['success', 'success', 'success', 'failure', 'unknown'])[1 + floor(5 * random())] AS outcome
    FROM generate_series(1, $2::int) AS seq) AS runs, generate_series(0, (seq % 5 = 0)::int) AS nth`;

async function measure(server, { skills, rows }) {
  const org = await orgOfSize(server, skills);
  await inBatches(upTo(TEAMS), (n) =>
    org.call(`/teams/team-${n}`, 'PUT', { include: n % 2 ? SELECTIONS['its own, a glob, a tag'](n) : null }),
  );
  await query(server.databaseUrl, FILL, [org.id, Math.ceil(rows / 1.2), skills]);
  await query(server.databaseUrl, 'VACUUM ANALYZE run_skills');

  const results = [];
  for (const days of [90, 7]) {
    const from = new Date(Date.now() - (days - 1) * 86_400_000).toISOString().slice(0, 10);
    const times = [];
    let text;
    while (times.length < REPEATS)
      times.push(await timed(async () => (text = await org.call(`/report?from=${from}`))));
    const report = JSON.parse(text);
    results.push({
      days,
      skills: report.skills.length,
      runs: report.total.runs,
      'first, ms': Math.round(times[0]),
      'median, ms': Math.round(median(times)),
      MB: (text.length / 1e6).toFixed(1),
    });
  }
  return results;
}

export function run({ small }) {
  const size = small ? { skills: 500, rows: 50_000 } : { skills: 5000, rows: 1_000_000 };
  return withServices((services) =>
    withServer(services, { role: 'api' }, async (server) =>
      printTable(
        `The report over ${size.rows} rows and ${TEAMS} teams (HTTP on loopback, Postgres)`,
        await measure(server, size),
      ),
    ),
  );
}

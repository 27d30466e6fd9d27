import { printTable } from '../bench/measure.js';
import { HANG_MS } from './traffic.js';

const SHOWN_BREACHES = 5;

const CHECKS = {
  notLost: 'Nothing acknowledged is lost',
  notTwice: 'Nothing is applied twice',
  sameResponse: 'A repeated write gets its first response',
  counters: 'Counters count once',
  outcomes: 'A revised outcome replaces the earlier one',
  arms: 'A person stays in their arm',
  onRecord: 'Each download is on record',
  whole: 'A cut download is never taken for whole',
  firings: 'A slot fires once, and is reported once',
  webhooks: 'A webhook message arrives, under one id',
  rebuild: 'Read models equal a rebuild',
  chain: 'The chain verifies, and keeps the heads that it showed',
  no500: 'No response is a 5xx but 503',
  retryAfter: 'A 503 has Retry-After',
  noHang: `No request takes ${HANG_MS / 1000} s`,
  succeeds: 'A client that retries succeeds',
  withoutRedis: 'Reads and writes go on without Redis',
  recall: 'A recall holds on the other node at once',
  revocation: 'A revoked key or device fails on the other node at once',
  restriction: 'A restricted skill is hidden at once, and stays so',
  fullDisk: 'A full disk is named in a 503',
  noReset: 'A stop resets no connection, and exits with 0',
  flushed: 'A stop stores the downloads that it has counted',
  alive: 'No process ends by itself',
  recovers: 'Everything recovers',
};

function verdictOf({ observed, breaches }) {
  if (breaches.length > 0) return 'BREACHED';
  return observed > 0 ? 'holds' : 'not tried';
}

export function printReport(title, tally, { outcomes, slowest }) {
  const checks = Object.entries(CHECKS).map(([name, check]) => ({ check, ...tally.of(name) }));
  printTable(
    title,
    checks.map((one) => ({ ...one, breaches: one.breaches.length, verdict: verdictOf(one) })),
  );
  const responses = Object.entries(outcomes).map(([status, count]) => `${status}: ${count}`);
  console.log(`\nResponses: ${responses.join(', ')}.`);
  console.log(`The slowest took ${(slowest.ms / 1000).toFixed(1)} s: ${slowest.status} to ${slowest.what}.`);
  for (const { check, breaches } of checks.filter(({ breaches }) => breaches.length > 0)) {
    console.log(`\n${check}:`);
    for (const breach of breaches.slice(0, SHOWN_BREACHES)) console.log(`  ${breach}`);
  }
}

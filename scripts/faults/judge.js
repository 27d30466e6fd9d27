// Compares what an org's clients were told with what Skillhive holds in the end.
import { factsOf } from './facts.js';
import { SCHEDULED, TOPIC_EVENTS } from './tenant.js';

const SLOT_MS = 60_000;

function countsOf(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Each of `expected` must be among `found`, as often, and nothing else. */
function match(observe, what, expected, found, [ifMissing, ifSurplus] = ['notLost', 'notTwice']) {
  const [wanted, got] = [countsOf(expected), countsOf(found)];
  for (const [item, count] of wanted)
    observe(ifMissing, got.get(item) >= count, `${what} is missing: ${item}`);
  for (const [item, count] of got) observe(ifSurplus, wanted.get(item) >= count, `${what} too many: ${item}`);
}

function judgeLog(observe, { facts, heads }, { events, hashes, verification }) {
  match(observe, 'an event', facts, factsOf(events));
  observe('chain', verification.ok, `the chain is broken at ${verification.brokenAt}`);
  for (const [position, hash] of heads)
    observe('chain', hashes.get(position) === hash, `the head that was shown at ${position} has changed`);
}

function judgeRuns(observe, { runIds, mostLoads }, { reportedRunIds, automatedRunIds, counters }) {
  match(observe, 'a run', runIds, reportedRunIds);
  const equal = (name, expected) =>
    observe('counters', counters[name] === expected, `${name} is ${counters[name]}, not ${expected}`);
  equal('skillRuns', runIds.length);
  equal('dailyRuns', runIds.length + automatedRunIds.length);
  equal('dailyLoads', counters.loads);
  // A killed node loses the loads of its last moment, so there may be fewer.
  const { countedLoads } = counters;
  observe('counters', countedLoads <= mostLoads, `${countedLoads} loads were counted, of ${mostLoads}`);
}

function judgeFirings(observe, { manualRunIds, results }, { firings, automatedRunIds }) {
  const ids = (some) => some.map(({ id }) => id);
  match(observe, 'a manual run', manualRunIds, ids(firings.filter(({ isManual }) => isManual)));
  const ran = firings.filter(({ status }) => status !== 'skipped');
  match(observe, "a firing's report", ids(ran), automatedRunIds, ['firings', 'firings']);
  const completed = firings.filter(({ status }) => status === 'completed');
  match(
    observe,
    'a result',
    [...results].map((result) => result.join(' ')),
    completed.map(({ id, output }) => `${id} ${output}`),
  );

  for (const automation of SCHEDULED) {
    const slots = firings.filter((firing) => firing.automation === automation && firing.attempt === 0);
    slots.slice(1).forEach(({ slot, missedSlots }, index) => {
      const follows = slot - slots[index].slot === SLOT_MS * (1 + missedSlots);
      observe('firings', follows, `${automation} repeated or skipped a slot before ${slot.toISOString()}`);
    });
  }
}

function judgeWebhooks(observe, { events, firings, webhookIdsOf }) {
  const subjects = [
    ...events.filter(({ type }) => TOPIC_EVENTS.includes(type)).map(({ position }) => position),
    ...firings.filter(({ status }) => status === 'completed').map(({ id }) => id),
  ];
  for (const subject of subjects) {
    const { size } = webhookIdsOf(subject);
    observe('webhooks', size === 1, `the message about ${subject} came under ${size} ids`);
  }
}

function judgeLaptops(observe, { outcomes, loadsOnDisk, reports }, evidence) {
  for (const [id, outcome] of outcomes) {
    const stored = evidence.outcomes.get(id);
    observe('outcomes', stored === outcome, `the run ${id} is stored as ${stored}, not as ${outcome}`);
  }
  const { skillFailures, diskLoads } = evidence.counters;
  const failures = evidence.reportedRunIds.filter((id) => evidence.outcomes.get(id) === 'failure').length;
  observe('outcomes', skillFailures === failures, `${skillFailures} failures were counted, of ${failures}`);
  observe('counters', diskLoads === loadsOnDisk, `${diskLoads} loads were counted, of ${loadsOnDisk}`);
  match(observe, "a device's report", reports, evidence.reports);
}

/** Within a step nobody changes arms, and a later step only moves people to the candidate. */
function judgeArms(observe, { arms }) {
  const last = new Map();
  for (const read of arms) {
    const { rollout, person, percent, isCandidate } = read;
    const before = last.get(`${rollout} ${person}`);
    last.set(`${rollout} ${person}`, read);
    if (!before) continue;
    const stays = before.isCandidate === isCandidate || (isCandidate && percent > before.percent);
    observe('arms', stays, `${person} changed arms in the rollout ${rollout}, at ${percent}%`);
  }
}

function judgeDownloads(observe, { downloads }, { downloadCounts }) {
  for (const { key, agent, count } of downloads) {
    const stored = downloadCounts.get(`${key} ${agent}`) ?? 0;
    if (count === undefined) observe('onRecord', stored > 0, `${agent} got ${key} without a record`);
    else observe('flushed', stored === count, `${stored} of the ${count} downloads of ${agent} are stored`);
  }
}

export function judge(tally, { slug, acknowledged }, evidence) {
  const observe = (check, holds, breach) => tally.observe(check, holds, `${slug}: ${breach}`);
  judgeLog(observe, acknowledged, evidence);
  judgeRuns(observe, acknowledged, evidence);
  judgeFirings(observe, acknowledged, evidence);
  judgeWebhooks(observe, evidence);
  judgeLaptops(observe, acknowledged, evidence);
  judgeArms(observe, acknowledged);
  judgeDownloads(observe, acknowledged, evidence);
  for (const { name, before, rebuilt } of evidence.readModels)
    match(observe, `a row of ${name}`, rebuilt, before, ['rebuild', 'rebuild']);
}

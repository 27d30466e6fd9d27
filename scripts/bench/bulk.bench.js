// What the CLI's bulk commands cost the server and its Postgres, with the background work that follows them.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { query } from '../../test/support/services.js';
import { CLI, cliOf } from '../support/server-process.js';
import { orgOfSize, skillText } from './generated-skills.js';
import { printTable } from './measure.js';
import { withServerProcess } from './own-process.js';
import { withServices } from './server.js';

const TARGETS = { 'skill install': 0.5, 'skill approve --all': 0.25 };

function expect(isRight, fault) {
  if (!isRight) throw new Error(fault);
}

function writeGenerated(folder, size) {
  for (let number = 0; number < size; number++) {
    mkdirSync(join(folder, `skill-${number}`), { recursive: true });
    writeFileSync(join(folder, `skill-${number}/SKILL.md`), skillText());
  }
}

function copyCorpus(folder, size, corpus) {
  const skills = readdirSync(corpus, { recursive: true })
    .filter((path) => path.endsWith('/SKILL.md'))
    .map(dirname)
    .sort();
  expect(skills.length > 0, `${corpus} holds no skill.`);
  // Evenly spread, so that a small run has some of each repository.
  const step = Math.max(1, skills.length / size);
  for (let at = 0; at < skills.length; at += step) {
    const target = join(folder, `skill-${Math.floor(at)}`);
    if (!existsSync(target)) cpSync(join(corpus, skills[Math.floor(at)]), target, { recursive: true });
  }
}

/** Its JSON, whatever its exit code: a blocked skill is part of the result. */
function runCli(server, org, home, args) {
  const env = { PATH: process.env.PATH, HOME: home, SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  return new Promise((resolve, reject) =>
    execFile(
      process.execPath,
      [server.cli, ...args, '--json'],
      { env, maxBuffer: 1 << 30 },
      (error, stdout) => {
        const result = stdout && JSON.parse(stdout);
        if (result.items) resolve(result);
        else reject(error ?? new Error(stdout));
      },
    ),
  );
}

/** Until every follower has caught up with the log. */
async function settle(server) {
  while ((await query(server.databaseUrl, 'SELECT FROM pending_orgs')).length > 0) await sleep(200);
}

async function measureCommands(server, skills, home) {
  const org = await server.createOrg('bulk');
  await org.call('/settings', 'PATCH', { policy: { requireApproval: true } });
  await settle(server);
  const costs = {};
  async function measure(command, ...args) {
    costs[command] = await server.costOf(async () => {
      const result = await runCli(server, org, home, [...command.split(' '), ...args]);
      await settle(server);
      return result;
    });
    return costs[command].result;
  }

  const installed = await measure('skill install', skills);
  const held = new Set(installed.items.filter(({ state }) => state === 'pending').map(({ key }) => key));
  expect(held.size > readdirSync(skills).length / 2, `Only ${held.size} skills were installed.`);
  const approved = await measure('skill approve --all');
  const served = new Set(approved.items.filter(({ state }) => state === 'active').map(({ key }) => key));
  expect(served.size >= held.size, `Only ${served.size} of ${held.size} skills were approved.`);
  const checked = await measure('skill check');
  const current = checked.items.filter(({ key, upstream }) => held.has(key) && upstream === 'current');
  expect(current.length === held.size, `Only ${current.length} of ${held.size} skills were found current.`);
  return { costs, count: held.size };
}

async function compareCommands(services, { title, write, baseline }) {
  const folder = mkdtempSync(join(tmpdir(), 'skillhive-bulk-'));
  try {
    write(join(folder, 'skills'));
    const measure = (cli) =>
      withServerProcess(services, {}, (server) => measureCommands(server, join(folder, 'skills'), folder), {
        cli,
      });
    const own = await measure(CLI);
    const other = baseline && (await measure(cliOf(baseline)));
    const rows = Object.entries(own.costs).map(([command, cost]) => {
      const { cpuMs, postgresMs, statements, ms, peakMb } = cost;
      const row = {
        command,
        'CPU, ms': cpuMs,
        'of Postgres': postgresMs,
        statements,
        seconds: (ms / 1000).toFixed(1),
        'peak, MB': peakMb,
      };
      if (!other) return row;
      const [before, target] = [other.costs[command], TARGETS[command]];
      const ratio = cpuMs / before.cpuMs;
      return {
        ...row,
        "baseline's CPU": before.cpuMs,
        'its statements': before.statements,
        ratio: ratio.toFixed(2),
        target: target ? `${target}: ${ratio <= target ? 'met' : 'MISSED'}` : '',
      };
    });
    printTable(`${own.count} ${title}`, rows);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A domain that no skill names makes the gate read all that the org has approved. */
async function measureGate(server, size, origin = '') {
  const org = await orgOfSize(server, size);
  await settle(server);
  await server.restart({}, { role: 'api', cli: CLI });
  const update = (number, text) =>
    server.costOf(async () =>
      JSON.parse(
        await org.call(`/skills/skill-${number}`, 'PUT', {
          files: [{ path: 'SKILL.md', content: skillText() + text }],
        }),
      ),
    );
  await update(0, 'This starts the audit thread.');
  const rows = [];
  for (const [number, name] of ['the first after a restart', 'the next'].entries()) {
    const { cpuMs, statements, result } = await update(
      number + 1,
      `Read https://unknown-${number}.com/guide.`,
    );
    expect(
      result.heldFor?.includes('new_domain') && !result.gate.provisional,
      'The gate gave no certain hold.',
    );
    rows.push({ update: name, 'CPU, ms': cpuMs, statements });
  }
  printTable(`An update that names a new domain, among ${size} skills${origin}`, rows);
}

export async function run({ small, corpus, baseline }) {
  const size = small ? 200 : 1000;
  await withServices(async (services) => {
    await compareCommands(
      services,
      corpus
        ? { title: 'skills of the corpus', write: (folder) => copyCorpus(folder, size, corpus), baseline }
        : { title: 'generated skills', write: (folder) => writeGenerated(folder, size), baseline },
    );
    if (corpus) return;
    await withServerProcess(services, {}, (server) => measureGate(server, 5 * size));
    if (!baseline) return;
    // Its audits did not record domains, so the gate reads the files.
    const upgraded = (server) => measureGate(server, 2 * size, ' that the baseline stored');
    await withServerProcess(services, {}, upgraded, { cli: cliOf(baseline) });
  });
}

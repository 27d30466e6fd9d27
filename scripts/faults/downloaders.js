// Real git and the real CLI, whose downloads are sometimes cut on the way.
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FaultyLink } from '../../test/support/faulty-link.js';
import { launch } from '../../test/support/launcher.js';
import { CLI } from '../support/server-process.js';
import { CHANGING_SKILL } from './governors.js';
import { binaryFile, picture } from './pictures.js';
import { skillFiles, STEADY_SKILL } from './tenant.js';
import { until } from './until.js';
import { logWriter } from './writing.js';

export const LARGE_SKILL = 'atlas';
export const HIDDEN_SKILL = 'vault';
/** It takes several reads of the database. */
export const LARGE_FILE = picture(LARGE_SKILL, 3 << 20);
export const LARGE_PATH = 'assets/map.png';
const CUT_ODDS = 0.3;
const PROGRAM_MS = 60_000;
const GIVE_UP_MS = 180_000;

export async function stockLibrary(tenant) {
  const files = skillFiles(LARGE_SKILL, 0, binaryFile(LARGE_PATH, LARGE_FILE));
  const { status, body } = await tenant.write('PUT', `/skills/${LARGE_SKILL}`, files);
  if (status !== 201) throw new Error(`${LARGE_SKILL} is not served: ${JSON.stringify(body)}`);
  await tenant.write('PUT', `/skills/${HIDDEN_SKILL}`, skillFiles(HIDDEN_SKILL, 0));
  await tenant.write('PUT', '/teams/security', {});
  const owner = { team: 'security', restricted: true };
  tenant.furnishedAt = (await tenant.write('PUT', `/skills/${HIDDEN_SKILL}/owner`, owner)).body.position;
}

/** A download that failed may lack skills, but may not leave a part of one. */
export function judgeCopy({ tenant, tally }, { agent, folder, hasSucceeded }) {
  const has = (key) => existsSync(join(folder, key));
  const holds = (path, bytes) => has(path) && readFileSync(join(folder, path)).includes(bytes);
  const isWhole = {
    [LARGE_SKILL]: holds(`${LARGE_SKILL}/${LARGE_PATH}`, LARGE_FILE),
    [STEADY_SKILL]: holds(`${STEADY_SKILL}/SKILL.md`, '30. Check part 29 of edition 0.\n'),
  };
  for (const [key, whole] of Object.entries(isWhole)) {
    tally.observe('whole', whole || !(hasSucceeded || has(key)), `${agent} was left without all of ${key}`);
    if (whole) tenant.acknowledged.downloads.push({ key, agent });
  }
  tally.observe('restriction', !has(HIDDEN_SKILL), `${agent} got ${HIDDEN_SKILL}`);
}

/** Runs the program that `commandFor` gives for a node's URL, and tells whether it succeeded. */
export async function download({ traffic, tally, random, scratch }, commandFor) {
  const { url } = random.pick(traffic.nodes);
  const cutAt = random.odds(CUT_ODDS) ? random.below(LARGE_FILE.length) : Infinity;
  if (!url) return false;
  const link = await FaultyLink.to(url);
  link.endAfter(cutAt);
  const [program, args, variables] = commandFor(new URL(link.url).origin);
  const env = { PATH: process.env.PATH, HOME: scratch, ...variables };
  const { code, stdout, stderr } = await launch(program, args, { cwd: scratch, env, timeout: PROGRAM_MS });
  link.refuse();
  const said = `said: ${stderr}${stdout}`;
  tally.observe('noHang', code !== null, `${program} hung, and ${said}`);
  tally.observe('no500', !/(error:|HTTP) 50[^3]|internal.error/i.test(said), `${program} ${said}`);
  return code === 0;
}

/** Each clone and each fetch is another agent's, whose record must be stored before the pack leaves. */
function gitUser(context) {
  const { tenant, tally, scratch } = context;
  const clone = join(scratch, 'clone');
  const skills = `plugins/${tenant.slug}/skills`;
  const credentials = Buffer.from(`agent:${tenant.agentKey}`).toString('base64');
  const remotely = (agent, argsFor) =>
    download(context, (origin) => {
      const headers = [`Authorization: Basic ${credentials}`, `X-Agent-Id: ${agent}`];
      const options = headers.flatMap((header) => ['-c', `http.extraHeader=${header}`]);
      return ['git', [...options, ...argsFor(`${origin}/v1/orgs/${tenant.slug}/hive.git`)]];
    });
  const locally = (...args) => launch('git', args, { cwd: clone, env: { PATH: process.env.PATH } });

  async function cloneAs(agent) {
    rmSync(clone, { recursive: true, force: true });
    const hasSucceeded = await remotely(agent, (url) => ['clone', '--quiet', url, clone]);
    judgeCopy(context, { agent, folder: join(clone, skills), hasSucceeded });
    return hasSucceeded;
  }

  async function fetchAs(agent) {
    if (!(await remotely(agent, (url) => ['-C', clone, 'fetch', '--quiet', url, '+main:refs/fetched'])))
      return false;
    const { code, stderr } = await locally('fsck', '--connectivity-only', '--no-dangling');
    tally.observe('whole', code === 0, `${agent} lacks objects: ${stderr}`);
    const changed = await locally('diff', '--name-only', 'HEAD', 'refs/fetched', '--', skills);
    if (changed.stdout.includes(`/${CHANGING_SKILL}/`))
      tenant.acknowledged.downloads.push({ key: CHANGING_SKILL, agent });
    return true;
  }

  let [steps, attempts] = [0, 0];
  return () => {
    const act = steps++ % 2 === 0 ? cloneAs : fetchAs;
    return until(`git's ${act.name}`, GIVE_UP_MS, () => act(`git-${++attempts}`));
  };
}

/** A first sync of a new agent, which goes on in the same folder until it succeeds. */
function syncer(context) {
  const { tenant, scratch } = context;
  const write = logWriter(context);
  const folder = join(scratch, 'synced');
  let syncs = 0;
  return async () => {
    const agent = `sync-${++syncs}`;
    const key = { name: agent, role: 'agent', agentId: agent };
    const { apiKey } = (await write('KeyIssued', 'POST', '/keys', key, ({ id }) => ({ keyId: id }))).body;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    await until('a sync', GIVE_UP_MS, async () => {
      const hasSucceeded = await download(context, (origin) => [
        process.execPath,
        // Each attempt reaches the server at another address.
        [CLI, 'sync', '--dir', folder, '--switch'],
        { SKILLHIVE_URL: origin, SKILLHIVE_ORG: tenant.slug, SKILLHIVE_TOKEN: apiKey },
      ]);
      judgeCopy(context, { agent, folder, hasSucceeded });
      return hasSucceeded;
    });
  };
}

export const DOWNLOADERS = [
  { client: gitUser, everyMs: 2000 },
  { client: syncer, everyMs: 4000 },
];

// Importing this gives each test of the file an org with one skill, and a device that reaches it through a link.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { DeviceAgent } from '#libs/shared/contracts';
import { eventually, type TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { saveDevice, type DeviceFile } from '../../../apps/cli/src/device/device-file.js';
import { eventOf } from '../../../apps/cli/src/hook/payload.js';
import { claimPath } from '../../../apps/cli/src/hook/schedule.js';
import { ownerOf, spoolEvent } from '../../../apps/cli/src/hook/spool.js';
import { Cli } from '../cli.js';
import { isDownload, withoutBuiltins } from '../folders.js';

export const server = await sharedServer();

type Reply = { status: number; body: string | Buffer };

/** Stands before the real server. */
class Link {
  isDown = false;
  /** The body of each report of runs. */
  readonly reports: string[] = [];
  /** Decides what becomes of a report. */
  onReport = (_body: string, forward: () => Promise<Reply>): Promise<Reply> | Reply => forward();

  readonly listener = createServer(async (request, response) => {
    if (this.isDown) return void request.socket.destroy();
    const body = await text(request);
    const forward = async () => {
      const headers = {
        authorization: request.headers.authorization ?? '',
        'content-type': 'application/json',
      };
      const reply = await fetch(server.url + request.url, {
        method: request.method,
        headers,
        body: body || undefined,
      });
      const bytes = Buffer.from(await reply.arrayBuffer());
      return { status: reply.status, body: isDownload(request.url!) ? bytes : bytes.toString() };
    };
    const isReport = request.url!.endsWith('/runs') && this.reports.push(body);
    const reply = await (isReport ? this.onReport(body, forward) : forward());
    response.writeHead(reply.status).end(reply.body);
  });
}

export let org: TestOrg;
export let link: Link;
export let cli: Cli;
export let device: DeviceFile;

export const pathOf = (...steps: string[]) => join(cli.folder, ...steps);

export async function enrol(person: TestOrg, more: Partial<DeviceFile> = {}): Promise<void> {
  const { body } = await person.post('/devices', { name: 'laptop' });
  device = {
    url: `http://127.0.0.1:${(link.listener.address() as AddressInfo).port}`,
    ...{ org: org.slug, id: body.id, token: body.token, person: body.person },
    agents: {
      'claude-code': { home: pathOf('.claude'), skills: pathOf('.claude/skills') },
      codex: { home: pathOf('.codex'), skills: pathOf('.agents/skills') },
      cursor: { home: pathOf('.cursor'), skills: pathOf('.cursor/skills') },
    },
    ...{ visibility: 'private', network: {}, ...more },
  };
  saveDevice(cli.dataDir, device);
}

export const senderIsGone = () => eventually(() => expect(existsSync(claimPath(cli.dataDir))).toBe(false));
export const senderPid = () => Number(readFileSync(claimPath(cli.dataDir), 'utf8'));

beforeEach(async () => {
  org = await withoutBuiltins(await server.createOrg());
  await org.put('/skills/deploy', skill('First.'));
  link = new Link();
  await once(link.listener.listen(0, '127.0.0.1'), 'listening');
  cli = new Cli();
  cli.env.HOME = cli.folder;
  cli.write({
    'web/.git/config': '[remote "origin"]\n\turl = https://ada:hunter2@github.com/acme/web.git\n',
  });
  await enrol(org);
});
afterEach(() => {
  link.listener.close().closeAllConnections();
  cli.remove();
});

/** The fields that name a turn, as each agent spells them. */
export function payloadOf(agent: DeviceAgent, turn: string, name: string, fields = {}) {
  const [session, cwd] = [`${agent}-session`, pathOf('web')];
  const names = {
    'claude-code': { session_id: session, prompt_id: turn, cwd },
    codex: { session_id: session, turn_id: turn, cwd, model: 'gpt-5' },
    cursor: { conversation_id: session, generation_id: turn, workspace_roots: [cwd], cursor_version: '3.0' },
  };
  return { hook_event_name: name, ...names[agent], ...fields };
}

/** Runs the real hook. */
export const hook = (agent: DeviceAgent, payload: object) =>
  cli.run(`hook ${agent}`, { input: JSON.stringify(payload) });

let ticks = 0;

/** Spools a turn's events as its hooks did a while ago, and starts no sender. */
export function turn(
  agent: DeviceAgent,
  id: string,
  { agoMs = 60_000, ...common }: Record<string, unknown> = {},
) {
  const send = (name: string, fields = {}) => {
    const at = Date.now() - Number(agoMs) + (ticks += 0.001);
    const event = eventOf(
      agent,
      payloadOf(agent, id, name, { ...common, ...fields }),
      device.agents[agent]!,
      at,
    );
    if (event) spoolEvent(cli.dataDir, { ...event, owner: ownerOf(device), visibility: device.visibility });
    return send;
  };
  return send;
}

export const wholeTurn = (id: string, agoMs?: number, prompt = `Fix ${id}`) =>
  turn('claude-code', id, { agoMs })('UserPromptSubmit', { prompt })('Stop', {
    last_assistant_message: 'Done.',
  });

export const flush = (exit = 0) => cli.json('hook flush', { exit });

export const sentRuns = () => link.reports.flatMap((body) => JSON.parse(body).runs);

export async function storedRuns() {
  const rows = await server.sql('SELECT to_json(r) FROM runs r WHERE org_id = $1 ORDER BY id', [org.id]);
  return rows.map((row) => row.to_json);
}

export async function outcomesOf(key = 'deploy') {
  await org.drain();
  return (await org.get(`/skills/${key}/outcomes`)).body;
}

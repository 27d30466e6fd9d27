import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { TestOrg } from '#test/http.js';
import { blockedSkill, BUILTIN_KEYS, heldSkill, skill } from '#test/skills.js';

export const script = (executable = true) => ({
  path: 'scripts/count.sh',
  content: '#!/bin/sh\necho 3\n',
  executable,
});

/** The folders that an agent would list. */
export const skillsIn = (dir: string): string[] =>
  readdirSync(dir)
    .filter((name) => !name.startsWith('.'))
    .sort();

/** Every file below a folder, with its text. */
export function treeOf(dir: string): Record<string, string> {
  const paths = existsSync(dir) ? (readdirSync(dir, { recursive: true }) as string[]) : [];
  const files = paths.filter((path) => lstatSync(join(dir, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(dir, path), 'latin1')]));
}

export async function withoutBuiltins(org: TestOrg): Promise<TestOrg> {
  for (const key of BUILTIN_KEYS) await org.post(`/skills/${key}/disable`);
  return org;
}

/** Of these, the org's view serves only `mended` and `waiting`, each with the body "Good.". */
export async function addUnserved(org: TestOrg): Promise<void> {
  await org.put('/skills/held', heldSkill());
  await org.put('/skills/blocked', blockedSkill());
  await org.put('/skills/off', skill('Off.'));
  await org.post('/skills/off/disable');
  await org.put('/skills/mended', skill('Good.', 'description: Mended.'));
  await org.put('/skills/mended', skill('Bad.'));
  await org.post('/skills/mended/recall', { version: 2, reason: 'It deletes logs.' });
  await org.put('/skills/waiting', skill('Good.', 'description: Waiting.'));
  await org.put('/skills/waiting', heldSkill('Next.'));
  await org.put('/skills/theirs?project=other', skill('Theirs.'));
}

export const isDownload = (path: string): boolean => path.includes('/folders/archive');

/** Stands before the real server, to count reads, hold them up, drop them or change their responses. */
export class Relay {
  url = '';
  requests: string[] = [];
  bodies: string[] = [];
  isDown = false;
  /** In place of the server's answer. */
  answer?: { status: number; body: string; headers?: Record<string, string> };
  before?: (path: string, body: string) => unknown;
  rewrite?: (body) => object;
  rewriteArchive?: (archive: Buffer) => Buffer | Promise<Buffer>;

  private readonly server = createServer(async (request, response) => {
    const path = request.url!;
    const { method } = request;
    const body = method === 'GET' ? undefined : await buffer(request);
    await this.before?.(path, String(body ?? ''));
    if (this.isDown) return void request.socket.destroy();
    if (this.answer)
      return void response.writeHead(this.answer.status, this.answer.headers).end(this.answer.body);
    const headers = ['authorization', 'content-type', 'if-none-match'].flatMap((name) =>
      request.headers[name] ? [[name, String(request.headers[name])] as [string, string]] : [],
    );
    if (body) this.bodies.push(body.toString());
    const upstream = await fetch(this.target + path, { method, headers, body });
    const bytes = Buffer.from(await upstream.arrayBuffer());
    this.requests.push(`${upstream.status} ${path}`);
    response.writeHead(upstream.status, { etag: upstream.headers.get('etag') ?? '' });
    if (!upstream.ok) response.end(bytes);
    else if (isDownload(path)) response.end((await this.rewriteArchive?.(bytes)) ?? bytes);
    else response.end(this.rewrite ? JSON.stringify(this.rewrite(JSON.parse(bytes.toString()))) : bytes);
  });

  constructor(private readonly target: string) {}

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}

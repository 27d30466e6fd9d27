// Has a release write a data folder and a back-up, and pins what it serves from them:
//   node test/upgrade/make-sample.js <that release's built checkout>
// The samples of earlier releases are never changed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import { servedTo } from './served-to.js';

const release = process.argv[2];
const schema = readdirSync(join(release, 'migrations')).sort().at(-1).slice(0, 4);
const sample = fileURLToPath(new URL(`../fixtures/upgrades/${schema}`, import.meta.url));
const dataDir = mkdtempSync(join(tmpdir(), 'skillhive-sample-'));
const cli = join(release, 'dist/apps/cli/src/main.js');
const env = {
  PATH: process.env.PATH,
  SKILLHIVE_DATA_DIR: dataDir,
  SKILLHIVE_EMBEDDING_MODEL: 'off',
  SKILLHIVE_PORT: '0',
  SKILLHIVE_LOG_LEVEL: 'warn',
};

const server = spawn(process.execPath, [cli, 'serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
let url;
for await (const line of createInterface(server.stdout)) if ((url = /ready at (\S+)/.exec(line)?.[1])) break;
server.stdout.resume();
const { org: slug, apiKey, adminToken } = JSON.parse(readFileSync(join(dataDir, 'credentials.json'), 'utf8'));
const org = `${url}/v1/orgs/${slug}`;

async function send(method, path, body, token = apiKey) {
  const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) };
  const response = await fetch(org + path, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json();
}
const agentKey = async (name, more) => (await send('POST', '/keys', { name, role: 'agent', ...more })).apiKey;
const text = (description, body) => `---\ndescription: ${description}\n---\n${body}\n`;
const file = (path, content, encoding) => ({
  path,
  content: Buffer.from(content, encoding).toString('base64'),
  encoding: 'base64',
});

try {
  const [writer, reader] = [await agentKey('writer', { agentId: 'writer' }), await agentKey('reader')];
  const [hr, web] = [await agentKey('hr', { project: 'hr' }), await agentKey('web', { project: 'web' })];

  // In Windows-1252, 0x93 and 0x94 are curly quotes and 0x80 is the euro sign.
  for (const price of [3, 4]) {
    const body = `Order a \x93crème brûlée\x94 for ${price} \x80.`;
    const files = [
      file('SKILL.md', text('Notes on the café and its menu.', body), 'latin1'),
      file('references/menu.md', 'Entrée, pâté, soufflé.\n', 'latin1'),
    ];
    await send('PUT', '/skills/cafe-notes', { files });
  }
  const wide = text('Notes that were saved as UTF-16 with no mark.', 'Grüße from the wide file.');
  await send('PUT', '/skills/wide-notes', { files: [file('SKILL.md', wide, 'utf16le')] });
  const content = text('Notes that an agent wrote.', 'Run the tests before you push.');
  await send('POST', '/tools/skill_manage', { action: 'create', name: 'agent-notes', content }, writer);
  await send('POST', '/tools/memory_topic', { topic: 'habits', content: 'A private lighthouse.' }, writer);

  const run = {
    agentId: 'default',
    prompt: 'Migrate the salary bands to the new payroll service and check the totals',
    answer:
      'Exported the salary bands, loaded them into the payroll service, compared the totals for each team, and kept the old table.',
    outcome: 'success',
    visibility: 'shared',
  };
  await send('POST', '/runs', run, hr);
  const [{ key: draft }] = (await send('POST', '/drafts/generate', {})).created;

  const served = await servedTo({ org, token: reader });
  const { position, hash } = await send('GET', '/events/head');
  mkdirSync(sample, { recursive: true });
  execFileSync(process.execPath, [cli, 'backup', join(sample, 'sample.backup')], {
    env: { ...env, SKILLHIVE_URL: url, SKILLHIVE_ADMIN_TOKEN: adminToken },
  });
  const keys = { owner: apiKey, writer, reader, hr, web };
  const pinned = { at: new Date().toISOString(), slug, keys, draft, position, hash, served };
  writeFileSync(join(sample, 'pinned.json'), `${JSON.stringify(pinned, null, 1)}\n`);
} finally {
  server.kill();
  await once(server, 'close');
}

// The database's folder holds near copies of its catalog, which only a wide window finds.
const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 10 };
const tar = execFileSync('tar', ['-c', '--numeric-owner', '-C', dataDir, '.'], { maxBuffer: Infinity });
writeFileSync(join(sample, 'data-folder.tar.br'), brotliCompressSync(tar, { params }));
rmSync(dataDir, { recursive: true });

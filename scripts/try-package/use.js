// Uses every part of an installed copy that is a file of its own: a missing one shows nowhere else.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { MODEL_FOLDER } from '../../test/support/model-folder.js';
import { run } from './run.js';

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const PROGRAM = `
import { SkillhiveClient } from 'skillhive/client';
import { ROLES, type Role } from 'skillhive/contracts';

export async function firstKey(url: string, token: string): Promise<string | undefined> {
  const { items } = await new SkillhiveClient({ url, token }).org('default').skills.list();
  // @ts-expect-error -- fails if the types have decayed to any
  items[0]?.noSuchField;
  return items[0]?.key;
}
export const roles: readonly Role[] = ROLES;
`;

async function get(url) {
  const response = await fetch(url);
  assert.equal(response.status, 200, `GET ${url}`);
  return response.text();
}

/** The page, and every script and stylesheet that it names. */
async function getPage(url) {
  const files = [...(await get(url)).matchAll(/(?:src|href)=["']([^"']+\.(?:js|css))["']/g)];
  assert.ok(files.length > 0, `${url} names no script`);
  for (const [, path] of files) assert.doesNotMatch(await get(new URL(path, url)), /^<!doctype/i, path);
}

function addressOf(server) {
  let output = '';
  return new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        const ready = /ready at (\S+)\n/.exec((output += chunk));
        if (ready) resolve(ready[1]);
      });
    }
    server.on('error', reject).on('close', () => reject(new Error(`The server ended:\n${output}`)));
  });
}

async function useModel(cli) {
  const search = () => cli('skill', 'search', 'commit');
  for (let tries = 0; tries < 120 && (await search()).indexing; tries++) await sleep(500);
  const { embeddingModel } = await cli('status');
  assert.equal(embeddingModel.state, 'ready', embeddingModel.reason);
  assert.equal((await search()).indexing, undefined);
  console.log(`The embedding model runs on the ${embeddingModel.runtime} runtime.`);
}

export async function useServer(command, cwd, whileServing) {
  const hasModel = existsSync(MODEL_FOLDER);
  const env = {
    PATH: process.env.PATH,
    SKILLHIVE_DATA_DIR: join(cwd, 'data'),
    SKILLHIVE_PORT: '0',
    SKILLHIVE_EMBEDDING_MODEL: hasModel ? MODEL_FOLDER : 'off',
  };
  const cli = async (...args) => JSON.parse(await run(command, [...args, '--json'], { cwd, env }));
  const server = spawn(command, ['serve'], { cwd, env });
  try {
    const url = await addressOf(server);
    await get(`${url}/readyz`);
    await getPage(`${url}/manage`);
    await getPage(`${url}/docs`);
    assert.ok(JSON.parse(await get(`${url}/openapi.json`)).components.schemas.Problem);

    const { items } = await cli('skill', 'install', 'builtin:commit-message');
    assert.equal(items[0].audit.verdict, 'pass');
    await cli('blueprints', 'add', '--example', 'daily-note');
    // Each parser is loaded late, in a process of its own.
    for (const name of ['runbook.pdf', 'runbook.docx', 'rota.xlsx']) {
      copyFileSync(inCheckout(`test/fixtures/learn/${name}`), join(cwd, name));
      await cli('learn', `@file:${name}`, '--timeout-ms', '60000');
    }
    if (hasModel) await useModel(cli);
    assert.equal((await cli('events', 'verify')).ok, true);
    await whileServing?.({ url, token: (await cli('key', 'create', 'trial', '--role', 'agent')).apiKey });
  } finally {
    server.kill();
  }
  assert.deepEqual(await once(server, 'close'), [0, null]);
}

/** Compiles a strict program against the installed declarations, and runs it. */
export async function useClient(cwd, { url, token }) {
  writeFileSync(join(cwd, 'program.ts'), PROGRAM);
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: [] };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['program.ts'] }));
  await run(process.execPath, [inCheckout('node_modules/typescript/bin/tsc')], { cwd });
  const { firstKey } = await import(join(cwd, 'program.js'));
  assert.equal(await firstKey(url, token), 'commit-message');
}

#!/usr/bin/env node
// The start of the one-file client, which scripts/bundle-client.js builds.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { runHook } from '../hook/entry.js';
import type * as Program from './program.js';

const ownPath = fileURLToPath(import.meta.url);

/** The commands follow as a compressed comment. A hook needs none of them, and parsing them would double its time. */
function loadProgram(): typeof Program {
  const [, packed = ''] = /^\/\/\| (.*)/m.exec(readFileSync(ownPath, 'latin1')) ?? [];
  const source = process
    .getBuiltinModule('node:zlib')
    .brotliDecompressSync(Buffer.from(packed, 'base64'))
    .toString();
  const exports = {};
  const load = compileFunction(source, ['exports', 'require', '__filename'], { filename: ownPath });
  load.call(exports, exports, createRequire(ownPath), ownPath);
  return exports as typeof Program;
}

// An agent need not have the variables that `setup` ran with, so the installed copy goes by where it lies.
const folder = dirname(ownPath);
if (basename(folder) === 'device' && existsSync(join(folder, 'device.json')))
  process.env.SKILLHIVE_DATA_DIR = dirname(folder);

await runHook(process.argv.slice(2));
await loadProgram().runProgram(ownPath);

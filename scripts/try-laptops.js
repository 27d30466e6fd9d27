// Rolls Skillhive out to a laptop that has the real Claude Code and Codex, over a private network.
// It needs Linux, iproute2, Chromium, the npm registry and a build (npm run build), so CI does not run it.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createAuthority } from '../test/support/network.js';
import { installClients } from './try-clients/sandbox.js';
import { startCompany } from './try-laptops/company.js';
import { newLaptop } from './try-laptops/laptop.js';
import { joinLaptop, rerunIsolated } from './try-laptops/network.js';
import { storyOf } from './try-laptops/story.js';

const { values } = parseArgs({
  options: {
    // Installs the clients here, and keeps them.
    prefix: { type: 'string' },
    keep: { type: 'boolean' },
    // What the first run hands to the one in the namespace.
    inside: { type: 'string' },
  },
});

async function prepare() {
  // Codex refuses a home below /tmp.
  mkdirSync('/var/tmp', { recursive: true });
  const folder = mkdtempSync('/var/tmp/skillhive-laptops-');
  const authority = createAuthority();
  try {
    const path = await installClients(process.execPath, resolve(values.prefix ?? join(folder, 'clients')));
    const inside = JSON.stringify({ folder, path, caFile: authority.caFile });
    return rerunIsolated(['--inside', inside], { PATH: process.env.PATH, HOME: folder });
  } finally {
    authority.remove();
    if (values.keep) console.log(`Kept ${folder}`);
    else rmSync(folder, { recursive: true, force: true });
  }
}

async function tell({ folder, path, caFile }) {
  const [cert, key] = ['server.pem', 'server.key'].map((name) => readFileSync(join(dirname(caFile), name)));
  const { enter, stop } = await joinLaptop(folder);
  const company = await startCompany(folder, { cert, key });
  try {
    const laptop = await newLaptop(join(folder, 'ada'), { enter, path, caFile });
    console.log(`${await laptop.run('claude', '--version')}, ${await laptop.run('codex', '--version')}`);
    console.log(`The server is ${company.front.url}`);
    for (const [name, step] of Object.entries(storyOf(company, laptop))) {
      const start = Date.now();
      await step();
      console.log(`ok  ${name} (${Math.round((Date.now() - start) / 1000)} s)`);
    }
  } finally {
    stop();
    await company.stop();
  }
}

if (values.inside) await tell(JSON.parse(values.inside));
else process.exitCode = await prepare();

import { cpSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { treeOf } from '../cli/folders.js';
import { at, cli, device, installPlugins, org, sync } from '../cli/upkeep-setup.js';

const KILLER = fileURLToPath(new URL('./kill-at-write.cjs', import.meta.url));

it("finishes giving up the org's skills after a kill before any write, and keeps each edit once", async () => {
  await installPlugins('.claude', 'v1', org.slug);
  await sync();
  cli.write({
    '.agents/skills/tidy/notes.md': 'Mine.',
    [`.claude/plugins/cache/hive/${org.slug}/v1/skills/tidy/notes.md`]: 'Mine.',
  });
  await org.delete(`/devices/${device.deviceId}`);
  const folders = ['.claude', '.agents', '.cursor', 'data'];
  for (const folder of folders) cpSync(at(folder), at('start', folder), { recursive: true });
  const pathsWith = (text: string) =>
    folders.flatMap((folder) =>
      Object.entries(treeOf(at(folder))).flatMap(([path, content]) => (content.includes(text) ? path : [])),
    );

  let kills = 0;
  for (;;) {
    const env = { NODE_OPTIONS: `--require "${KILLER}"`, KILL_AT_WRITE: String(kills + 1) };
    if ((await cli.run('sync', { env })).code !== null) break;
    kills++;
    await sync(1);
    const aside = Array(2).fill(expect.stringMatching(/^withdrawn\//));
    expect([kills, pathsWith('Mine.'), pathsWith('One.')]).toEqual([kills, aside, aside]);
    for (const folder of folders) {
      rmSync(at(folder), { recursive: true });
      cpSync(at('start', folder), at(folder), { recursive: true });
    }
  }
  expect(kills).toBeGreaterThan(10);
}, 300_000);

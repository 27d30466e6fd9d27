import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI } from '../support/server-process.js';
import { sandbox } from '../try-clients/sandbox.js';

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/**
 * A developer's machine, with the served skills in every way that they can arrive: in the agents' folders, as a
 * plugin and over MCP. Skillhive's hooks are on, and each agent finds its model and login only in the user's settings.
 */
export async function setUpLaptop(folder, { path, proxy, hive, claude, codex, ownCopy }) {
  const box = await sandbox(folder, { path, proxy, hive });
  const { apiKey } = await hive.call('POST', '/keys', { name: 'author', role: 'author' });
  const login = { SKILLHIVE_URL: hive.url, SKILLHIVE_TOKEN: apiKey };
  writeFiles(box.home, {
    '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: claude.url }, apiKeyHelper: 'echo scripted' },
    '.codex/config.toml': `${codex.args.filter((arg) => arg !== '-c').join('\n')}\n[analytics]\nenabled = false\n`,
    '.codex/skills/release-note/SKILL.md': ownCopy,
  });
  await box.run('claude', 'plugin', 'marketplace', 'add', `${hive.base}/hive.git`);
  await box.run('claude', 'plugin', 'install', `${hive.plugin}@hive`);
  await box.run('codex', 'plugin', 'marketplace', 'add', `${hive.base}/hive.git`);
  await box.run('codex', 'plugin', 'add', `${hive.plugin}@hive`);
  await box.runWith(login, process.execPath, CLI, 'setup', hive.url, '--yes');
  const skillhive = (...args) => box.runWith(login, process.execPath, CLI, ...args);
  return {
    ...box,
    skillhive,
    skillsIn: (place) => readdirSync(join(box.home, place)),
    /** The report on one skill, whether it passed or not. */
    async evaluate(...args) {
      const output = await skillhive('skill', 'eval', '--json', ...args).catch((error) =>
        error.stdout?.includes('"items"') ? error.stdout : Promise.reject(error),
      );
      return JSON.parse(output).items[0];
    },
  };
}

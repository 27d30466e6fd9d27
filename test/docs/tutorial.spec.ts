import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Cli } from '../cli/cli.js';

const MAIN = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));
const SEPARATOR = '--- next step ---';

const tutorial = readFileSync(new URL('../../docs/tutorial.md', import.meta.url), 'utf8');
// The first section builds and links the CLI. Here the CLI is built, and starts the server itself.
const steps = [
  ...tutorial.slice(tutorial.indexOf('## 2.')).matchAll(/```sh\n([^]*?)\n```(?:\n\n```text\n([^]*?)\n```)?/g),
].map(([, commands, shown = '']) => ({ commands, shown }));

/** The lines that the tutorial shows must be printed in that order. `…` stands for any text. */
function patternOf(shown: string): RegExp {
  const lines = shown.split('\n').filter(Boolean);
  const literal = (line: string) => line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*');
  return new RegExp(lines.map((line) => `^${literal(line)}$`).join('[^]*'), 'm');
}

const cli = new Cli();
afterAll(async () => {
  await cli.ok('stop');
  cli.remove();
});

it("prints what the tutorial shows, for the tutorial's own commands", async () => {
  const script = [
    'skillhive() { "$NODE" "$MAIN" "$@"; }',
    steps.map(({ commands }) => commands).join(`\necho "${SEPARATOR}"\n`),
  ].join('\n');
  const { stdout } = await promisify(execFile)('bash', ['-e', '-o', 'pipefail', '-c', script], {
    env: {
      PATH: process.env.PATH,
      NODE: process.execPath,
      MAIN,
      TMPDIR: cli.folder,
      SKILLHIVE_DATA_DIR: cli.dataDir,
      SKILLHIVE_EMBEDDING_MODEL: 'off',
      SKILLHIVE_PORT: '0',
    },
  });

  expect(stdout).toContain('Recalled v2 of tidy-logs');
  expect(stdout.split(SEPARATOR)).toEqual(steps.map(({ shown }) => expect.stringMatching(patternOf(shown))));
});

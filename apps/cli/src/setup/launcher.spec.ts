import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { clientCommand } from '#libs/shared/client';
import { lastingNode, launcherFor } from './launcher.js';
import { plainHttpWarning } from './network.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'skillhive-node-')));
afterAll(() => rmSync(root, { recursive: true }));

function nodeAt(path: string, version = '22.1.0'): string {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), `#!/bin/sh\necho v${version}\n`, { mode: 0o755 });
  return join(root, path);
}

it("prefers Homebrew's link to the Cellar, which an upgrade empties", () => {
  const running = nodeAt('brew/Cellar/node@22/22.1.0_1/bin/node');
  mkdirSync(join(root, 'brew/opt'));
  symlinkSync('../Cellar/node@22/22.1.0_1', join(root, 'brew/opt/node@22'));
  expect(lastingNode({}, running)).toBe(join(root, 'brew/opt/node@22/bin/node'));
});

it("prefers the system's Node to a version manager's, unless it is too old", () => {
  const running = nodeAt('.nvm/versions/node/v22.1.0/bin/node');
  const pathOf = (...nodes: string[]) => ({ PATH: nodes.map((node) => dirname(node)).join(':') });
  const unfit = [
    running,
    nodeAt('.asdf/shims/node'),
    nodeAt('fnm_multishells/1_2/bin/node'),
    nodeAt('old/node', '18.20.0'),
  ];
  const system = nodeAt('usr/bin/node');
  expect(lastingNode(pathOf(...unfit, system), running)).toBe(system);
  expect(lastingNode(pathOf(...unfit), running)).toBe(running);
});

it('quotes any path for a POSIX shell', () => {
  const path = fc.string({ unit: fc.constantFrom(...'a \'"$`\\;&*~#!é()'), minLength: 1 });
  fc.assert(
    fc.property(path, (client) => {
      const command = clientCommand({ node: 'show', client }, 'hook codex');
      const shown = execFileSync('sh', ['-c', `show() { printf '%s|' "$@"; }; ${command}`]);
      expect(shown.toString()).toBe(`${client}|hook|codex|`);
    }),
    { seed: 1, numRuns: 40 },
  );
});

it.each([
  ['C:\\nodejs\\node.exe', 'C:/nodejs/node.exe'],
  ['C:\\Program Files\\nodejs\\node.exe', 'node'],
])('never quotes the first word on Windows, for %s', (node, word) => {
  expect(
    clientCommand({ node, client: "C:\\Ada O'Neil\\skillhive.mjs", isWindows: true }, 'hook codex'),
  ).toBe(`${word} "C:/Ada O'Neil/skillhive.mjs" hook codex`);
});

it('refuses a folder whose name an agent would expand', () => {
  expect(() => launcherFor('/home/${USER}', {})).toThrow('SKILLHIVE_DATA_DIR');
});

it('warns of plain HTTP, except on loopback', () => {
  const urls = [
    'http://10.0.0.5',
    'http://127.example.com',
    'https://10.0.0.5',
    'http://127.0.0.1:1',
    'http://[::1]',
  ];
  expect(urls.filter(plainHttpWarning)).toEqual(urls.slice(0, 2));
});

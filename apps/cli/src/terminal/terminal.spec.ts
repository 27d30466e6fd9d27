import { PassThrough } from 'node:stream';
import { jest } from '@jest/globals';
import { Terminal } from './terminal.js';

function terminalOn(isTTY: boolean) {
  const written = { stdout: '', stderr: '' };
  const stream = (name: keyof typeof written) => ({
    isTTY,
    write: (text: string) => (written[name] += text),
  });
  const stdin = Object.assign(new PassThrough(), { isTTY });
  const host = { env: { NO_COLOR: '1' }, stdin, stdout: stream('stdout'), stderr: stream('stderr') };
  return { terminal: new Terminal(host, false), written, stdin };
}

const typing = async (stdin: PassThrough, written: { stderr: string }, keys: string) => {
  while (!written.stderr) await new Promise(setImmediate);
  stdin.write(keys);
};

afterEach(() => void jest.useRealTimers());

it.each([true, false])('draws progress only on a terminal, and clears it (isTTY %s)', async (isTTY) => {
  jest.useFakeTimers();
  const { terminal, written } = terminalOn(isTTY);
  await terminal.progress('Installing', 4, async (advance) => {
    advance();
    jest.advanceTimersByTime(500);
  });
  expect(/Installing █+░+ 1\/4/.test(written.stderr)).toBe(isTTY);
  expect(written.stderr.split('\x1b[2K').at(-1)).toBe('');
  expect(written.stdout).toBe('');
});

it('does not echo a hidden answer', async () => {
  const { terminal, written, stdin } = terminalOn(true);
  const [answer] = await Promise.all([
    terminal.ask('Key:', { hidden: true }),
    typing(stdin, written, 'secret\r'),
  ]);
  expect(answer).toBe('secret');
  expect(written.stderr).toContain('Key:');
  expect(written.stderr).not.toContain('secret');
});

it.each([
  ['y\r', 'fulfilled'],
  ['\r', 'rejected'],
  ['\x03', 'rejected'],
])('takes %j at a confirmation as %s', async (keys, status) => {
  const { terminal, written, stdin } = terminalOn(true);
  const [result] = await Promise.allSettled([terminal.confirm('Remove?'), typing(stdin, written, keys)]);
  expect(result.status).toBe(status);
});

it.each([
  [false, false],
  [true, true],
])('asks nothing with isTTY %s and --yes %s', async (isTTY, yes) => {
  const { terminal, written } = terminalOn(isTTY);
  await terminal.confirm('Remove?', yes);
  expect(written.stderr).toBe('');
});

// Runs programs from a small process. Forking a Jest worker copies the page tables of a gigabyte or two,
// which takes ten times as long as most git commands do.
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const SELF = fileURLToPath(import.meta.url);

async function execute({ command, args, input, ...options }) {
  const child = spawn(command, args, options);
  // A program may exit without reading its input.
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr };
}

if (process.argv[1] === SELF) {
  process.on('disconnect', () => process.exit());
  process.on('message', async ({ id, ...request }) => {
    const result = await execute(request).catch(({ message }) => ({
      code: null,
      stdout: [],
      stderr: message,
    }));
    process.send({ id, ...result });
  });
}

let launcher;
let lastId = 0;
const waiting = new Map();

function startLauncher() {
  const child = fork(SELF, { execArgv: [], serialization: 'advanced' });
  child.on('message', ({ id, stdout, ...result }) => {
    waiting.get(id)({ ...result, stdout: Buffer.from(stdout) });
    waiting.delete(id);
    if (waiting.size === 0) child.channel.unref();
  });
  child.unref();
  return child;
}

/** Gives the exit code, the output as bytes, and the errors as text. */
export function launch(command, args, { cwd, env, input, timeout }) {
  launcher ??= startLauncher();
  launcher.channel.ref();
  launcher.send({ id: ++lastId, command, args, cwd, env: { ...env }, input, timeout });
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

/** The output of a program that must succeed. */
export async function outputOf(command, args, options) {
  const { code, stdout, stderr } = await launch(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited ${code}:\n${stderr}`);
  return stdout.toString();
}

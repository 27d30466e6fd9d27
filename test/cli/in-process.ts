import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { GROUPS } from '../../apps/cli/src/commands/index.js';
import { run } from '../../apps/cli/src/program.js';

/** These handle the process's signals or terminal, or hand its streams to another program. */
const NEEDS_A_PROCESS = ['hook', 'runner', 'serve', 'stop', 'tui', 'edit', '--watch', '--version'];
/** Node itself reads these, from the real environment. */
const READ_BY_NODE = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS', 'HOME', 'TMPDIR', 'TZ'];

/** Jest gives tests a copy of `process`. */
const { default: realProcess } = await importOutsideSandbox('node:process');
let isBusy = false;

/** One command at a time, since it moves the working folder. */
export const canRunInProcess = (args: string[], env: object) =>
  !isBusy && !args.some((arg) => NEEDS_A_PROCESS.includes(arg)) && !READ_BY_NODE.some((name) => name in env);

/** Starting Node and loading the CLI is most of a command's time, and the suite runs hundreds. */
export async function runInProcess(args: string[], { cwd, env, input = '' }) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const outputs = [text(stdout), text(stderr)];
  const before = realProcess.cwd();
  isBusy = true;
  realProcess.chdir(cwd);
  try {
    const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
    const code = await run({ groups: GROUPS, version: '' }, args, { env, stdin, stdout, stderr });
    stdout.end();
    stderr.end();
    return { code, stdout: await outputs[0], stderr: await outputs[1] };
  } finally {
    realProcess.chdir(before);
    isBusy = false;
  }
}

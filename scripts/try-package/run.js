import { execFile } from 'node:child_process';

/** Gives the program's standard output. If it fails, the error holds all that it printed. */
export const run = (command, args, options) =>
  new Promise((resolve, reject) =>
    execFile(command, args, { maxBuffer: 1 << 26, ...options }, (error, output) =>
      error ? reject(new Error(`${error.message}\n${output}`)) : resolve(output),
    ),
  );

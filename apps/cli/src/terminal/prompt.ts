import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Host } from '../host.js';

/** Reads one line from a terminal. Null if the user ends the input or interrupts. */
export function prompt({ stdin, stderr }: Host, question: string, hidden: boolean): Promise<string | null> {
  let echoes = true;
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (echoes) stderr.write(chunk.toString());
      done();
    },
  });
  const reader = createInterface({ input: stdin, output, terminal: true, historySize: 0 });
  return new Promise((resolve) => {
    let line: string | null = null;
    reader.on('close', () => {
      if (hidden || line === null) stderr.write('\n');
      resolve(line);
    });
    reader.question(question, (typed) => {
      line = typed.trim();
      reader.close();
    });
    echoes = !hidden;
  });
}

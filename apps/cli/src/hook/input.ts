import { MAX_HOOK_BYTES } from '#libs/shared/contracts';
import { isObject, parseJson } from '#libs/shared/kernel';
import type { Payload } from './payload.js';

/** Well within the time that agents allow a hook. */
const PATIENCE_MS = 1000;

function payloadIn(chunks: Buffer[]): Payload | undefined {
  // This also takes off the byte-order mark that PowerShell adds.
  const value = parseJson(Buffer.concat(chunks).toString().trim());
  return isObject(value) ? value : undefined;
}

/** Undefined unless one JSON object of at most MAX_HOOK_BYTES comes in time. The stream need not end. */
export function readPayload(stdin: NodeJS.ReadableStream): Promise<Payload | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (payload?: Payload) => {
      clearTimeout(timer);
      resolve(payload);
    };
    // On a busy machine the timer may come due before input that is already there has been read.
    const timer = setTimeout(() => setImmediate(finish), PATIENCE_MS);
    stdin.on('error', () => finish()).on('end', finish);
    stdin.on('data', (chunk: Buffer) => {
      // The rest is still read, or the agent's write would fail.
      if ((bytes += chunk.length) > MAX_HOOK_BYTES) return;
      chunks.push(chunk);
      const payload = /^\s*$|\}\s*$/.test(chunk.subarray(-16).toString()) && payloadIn(chunks);
      if (payload) finish(payload);
    });
  });
}

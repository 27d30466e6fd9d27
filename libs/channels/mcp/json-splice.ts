import { randomUUID } from 'node:crypto';

/** It never leaves the process, so no request can contain it. */
const MARK = randomUUID();
const WRITTEN_MARK = JSON.stringify([MARK]);

/** Carries one array that is already JSON past the SDK, which would serialise it again for each request. */
export class JsonSplice {
  private array: Buffer | undefined;

  /** What to put in the result in the array's place. */
  standIn(array: Buffer): never[] {
    this.array = array;
    return [MARK as never];
  }

  /** The SDK's response, with the array in its place. */
  into(response: string): string | Buffer {
    const at = this.array ? response.indexOf(WRITTEN_MARK) : -1;
    if (!this.array || at < 0) return response;
    const [before, after] = [response.slice(0, at), response.slice(at + WRITTEN_MARK.length)];
    return Buffer.concat([Buffer.from(before), this.array, Buffer.from(after)]);
  }
}

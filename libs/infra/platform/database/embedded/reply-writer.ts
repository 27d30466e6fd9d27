/** In memory of their own, which can be handed to another thread without a copy. A small Buffer shares its memory. */
export function joined(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = Buffer.allocUnsafeSlow(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Sends most replies whole, and a large one in pieces as Postgres makes them, so that it never lies here too. */
export class ReplyWriter {
  private readonly held: Uint8Array;
  private length = 0;

  constructor(
    private readonly send: (bytes: Uint8Array<ArrayBuffer>) => void,
    pieceBytes = 256 << 10,
  ) {
    this.held = new Uint8Array(pieceBytes);
  }

  /** The chunk's memory may be reused once this returns. */
  write(chunk: Uint8Array): void {
    if (this.length + chunk.length > this.held.length) {
      this.flush(chunk);
      return;
    }
    this.held.set(chunk, this.length);
    this.length += chunk.length;
  }

  flush(last: Uint8Array = new Uint8Array()): void {
    if (this.length + last.length > 0) this.send(joined([this.held.subarray(0, this.length), last]));
    this.length = 0;
  }
}

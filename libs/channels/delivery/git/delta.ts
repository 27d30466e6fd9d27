// Deltas against a base of which only a signature is left, as in rsync. No byte of the base is known or needed.
import { hash } from 'node:crypto';
import { contentChunks } from './content-chunks.js';

const CHUNK_BITS = 9;
const LENGTH_BYTES = 2;
/** A chunk's length, then the start of its hash. */
const RECORD_BYTES = 14;
const MAX_INSERT = 0x7f;
const MAX_COPY = 0xff_ffff;

export function signatureOf(content: Buffer): Buffer {
  const chunks = contentChunks(content, CHUNK_BITS);
  const signature = Buffer.alloc(chunks.length * RECORD_BYTES);
  chunks.forEach((chunk, index) => {
    const at = signature.writeUInt16BE(chunk.length, index * RECORD_BYTES);
    signature.write(hash('sha1', chunk, 'binary'), at, RECORD_BYTES - LENGTH_BYTES, 'latin1');
  });
  return signature;
}

function eachChunk(
  signature: Buffer,
  visit: (record: string, offset: number, length: number) => void,
): number {
  let offset = 0;
  for (let at = 0; at < signature.length; at += RECORD_BYTES) {
    const length = signature.readUInt16BE(at);
    visit(signature.toString('latin1', at, at + RECORD_BYTES), offset, length);
    offset += length;
  }
  return offset;
}

function varint(value: number): Buffer {
  const bytes = [];
  for (; value > 0x7f; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  return Buffer.from([...bytes, value]);
}

function copy(offset: number, length: number): Buffer {
  const instruction = Buffer.alloc(8, 0xff);
  instruction.writeUInt32LE(offset, 1);
  instruction.writeUIntLE(length, 5, 3);
  return instruction;
}

/** An object that the client has. */
export class DeltaBase {
  private readonly offsets = new Map<string, number>();
  private readonly size: number;

  constructor(
    readonly id: string,
    signature: Buffer,
  ) {
    this.size = eachChunk(signature, (record, offset) => this.offsets.set(record, offset));
  }

  /** How many bytes of the signed object a delta could copy from this one. */
  sharedWith(signature: Buffer): number {
    let shared = 0;
    eachChunk(signature, (record, _, length) => (shared += this.offsets.has(record) ? length : 0));
    return shared;
  }

  /** git's instructions for making `content` of this. */
  deltaTo(content: Buffer, signature: Buffer): Buffer {
    const instructions = [varint(this.size), varint(content.length)];
    let run = { from: 0, length: 0 };
    const endRun = (from = 0) => {
      if (run.length > 0) instructions.push(copy(run.from, run.length));
      run = { from, length: 0 };
    };
    eachChunk(signature, (record, offset, length) => {
      const from = this.offsets.get(record);
      if (from !== run.from + run.length || run.length + length > MAX_COPY) endRun(from);
      if (from !== undefined) {
        run.length += length;
        return;
      }
      for (let at = offset; at < offset + length; at += MAX_INSERT) {
        const inserted = content.subarray(at, Math.min(at + MAX_INSERT, offset + length));
        instructions.push(Buffer.of(inserted.length), inserted);
      }
    });
    endRun();
    return Buffer.concat(instructions);
  }
}

import { redact } from '#libs/formats/audit';
import type { Finding } from '#libs/shared/contracts';
import { SKILL_FILE } from '#libs/formats/skill-format';
import { ReviewFailure, type Material } from './material.js';
import { asData } from '#libs/formats/hidden-characters';

export const MAX_REQUESTS = 32;
/** The longest that one character becomes: two escapes. */
const MAX_CHARACTER_BYTES = 12;

/** A stretch of a file's redacted text. */
export interface Piece {
  file: Material;
  /** Where it starts, counted from 1. */
  line: number;
  content: string;
}

export interface ReviewRequest {
  /** The user message. */
  data: string;
  pieces: Piece[];
}

const lineOf = (record: object) => `${asData(record)}\n`;
const bytesOf = (text: string) => Buffer.byteLength(text);

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The longest start of a text that takes at most `room` bytes as data, in whole characters. */
function startThatFits(text: string, room: number): string {
  const widths = new Map<string, number>();
  let [end, used] = [0, 0];
  for (const character of text) {
    let width = widths.get(character);
    if (width === undefined) widths.set(character, (width = bytesOf(asData(character)) - 2));
    used += width;
    if (used > room) break;
    end += character.length;
  }
  return text.slice(0, end);
}

class Packer {
  readonly requests: ReviewRequest[] = [];
  private room = 0;

  constructor(private readonly maxBytes: number) {}

  add(record: object, piece?: Piece): void {
    const line = lineOf(record);
    const request = this.withRoomFor(bytesOf(line));
    request.data += line;
    if (piece) request.pieces.push(piece);
    this.room -= bytesOf(line);
  }

  addText(file: Material, path: string, text: string): void {
    let [rest, line] = [text, 1];
    do {
      const head = { kind: 'text', path, size: file.size, line };
      const overhead = bytesOf(lineOf({ ...head, content: '' }));
      this.withRoomFor(overhead + MAX_CHARACTER_BYTES);
      let content = startThatFits(rest, this.room - overhead);
      // A command that is cut in two may look harmless in both halves, so only a line longer than a request is.
      if (content.length < rest.length) {
        const wholeLines = content.slice(0, content.lastIndexOf('\n') + 1);
        if (wholeLines || this.room < this.maxBytes) content = wholeLines;
      }
      if (content || !rest) this.add({ ...head, content }, { file, line, content });
      rest = rest.slice(content.length);
      line += countLineEnds(content);
      if (rest) this.room = 0;
    } while (rest);
  }

  private withRoomFor(bytes: number): ReviewRequest {
    const last = this.requests.at(-1);
    if (last && bytes <= this.room) return last;
    if (bytes > this.maxBytes)
      throw new ReviewFailure('a path or a finding does not fit in a request. Raise auditLlm.maxBundleBytes');
    if (this.requests.length === MAX_REQUESTS) {
      throw new ReviewFailure(
        `the skill needs more than ${MAX_REQUESTS} requests of ${this.maxBytes} bytes. Let the LLM reviewer take more in one request, or split the skill`,
      );
    }
    const request = { data: '', pieces: [] };
    this.requests.push(request);
    this.room = this.maxBytes;
    return request;
  }
}

/** All of a skill in requests of at most `maxBytes`: SKILL.md first, and each file after the findings in it. */
export function requestsFor(
  files: readonly Material[],
  found: readonly Finding[],
  maxBytes: number,
): ReviewRequest[] {
  const packer = new Packer(maxBytes);
  const isMain = ({ path }: Material) => Number(path === SKILL_FILE);
  for (const file of files.toSorted((left, right) => isMain(right) - isMain(left))) {
    const path = redact(file.path).text;
    for (const { rule, severity, line, message } of found.filter((finding) => finding.path === file.path))
      packer.add({ kind: 'finding', rule, severity, path, line, message: redact(message).text });
    if (file.text) packer.addText(file, path, file.text.redacted);
    else packer.add({ kind: 'binary', path, size: file.size, sha256: file.sha256 });
  }
  return packer.requests;
}

/** As `requestsFor`, or nothing if the skill does not fit. */
export function requestsIfFew(...given: Parameters<typeof requestsFor>): ReviewRequest[] | undefined {
  try {
    return requestsFor(...given);
  } catch (error) {
    if (error instanceof ReviewFailure) return undefined;
    throw error;
  }
}

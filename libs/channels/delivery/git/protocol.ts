// Version 0 of git's smart protocol, as far as a repository of one commit needs it.
import { Refusal } from '#libs/shared/kernel';

const FLUSH = '0000';
const LENGTH_DIGITS = 4;
const MAX_LINE_BYTES = 65_520;
const BRANCH = 'refs/heads/main';
/** Over HTTP, only with this does git repeat in its last request the commits that were acknowledged. */
const MULTI_ACK = 'multi_ack_detailed';
export const THIN_PACK = 'thin-pack';

export interface FetchRequest {
  wants: string[];
  haves: string[];
  capabilities: string[];
  deepen: boolean;
  done: boolean;
}

export const pktLine = (text: string): string =>
  (Buffer.byteLength(text) + LENGTH_DIGITS).toString(16).padStart(LENGTH_DIGITS, '0') + text;

const malformed = (offset: number, fault: string) =>
  new Refusal(
    'invalid_request',
    `This is not a git fetch: the line at byte ${offset} ${fault}. Fetch with git.`,
  );

function* linesOf(body: Buffer): Generator<{ offset: number; text: string }> {
  for (let offset = 0; offset < body.length;) {
    const digits = body.toString('latin1', offset, offset + LENGTH_DIGITS);
    if (digits === FLUSH) {
      offset += LENGTH_DIGITS;
      continue;
    }
    const length = /^[0-9a-f]{4}$/i.test(digits) ? parseInt(digits, 16) : 0;
    if (length < LENGTH_DIGITS || length > MAX_LINE_BYTES) throw malformed(offset, 'has no valid length');
    if (offset + length > body.length) throw malformed(offset, 'is cut short');
    yield { offset, text: body.toString('latin1', offset + LENGTH_DIGITS, offset + length) };
    offset += length;
  }
}

export function parseFetchRequest(body: Buffer): FetchRequest {
  const request: FetchRequest = { wants: [], haves: [], capabilities: [], deepen: false, done: false };
  for (const { offset, text } of linesOf(body)) {
    const [word = '', operand = '', ...rest] = text.trimEnd().split(' ');
    if (word === 'want' && request.wants.length === 0) request.capabilities = rest;
    const namesAnObject = /^[0-9a-f]{40}$/i.test(operand);
    if (word === 'want' && namesAnObject) request.wants.push(operand.toLowerCase());
    else if (word === 'have' && namesAnObject) request.haves.push(operand.toLowerCase());
    else if (word === 'deepen' && /^\d+$/.test(operand)) request.deepen = true;
    else if (word === 'done') request.done = true;
    else if (word !== 'shallow' || !namesAnObject) {
      throw malformed(offset, 'is no want, have, shallow, deepen or done of protocol version 0');
    }
  }
  return request;
}

export function advertisement(commit: string): string {
  return [
    pktLine('# service=git-upload-pack\n'),
    FLUSH,
    pktLine(`${commit} HEAD\0${MULTI_ACK} ${THIN_PACK} shallow symref=HEAD:${BRANCH}\n`),
    pktLine(`${commit} ${BRANCH}\n`),
    FLUSH,
  ].join('');
}

export const staleWant = (want: string): string =>
  pktLine(`ERR ${want} is not the current commit, and no other is served. Fetch again.\n`);

/** The lines that answer a request, given those of its haves that are known. After `done` the pack follows them. */
export function acknowledgements(
  { haves, capabilities, deepen, done }: FetchRequest,
  common: string[],
): string {
  const isDetailed = capabilities.includes(MULTI_ACK);
  const [first] = common;
  let lines = haves.length > 0 || done ? ['NAK'] : [];
  if (first && (done || !isDetailed)) lines = [`ACK ${first}`];
  else if (first) lines = [...common.map((id) => `ACK ${id} common`), `ACK ${first} ready`, 'NAK'];
  // A commit without parents has no shallow boundary.
  return (deepen ? FLUSH : '') + lines.map((line) => pktLine(`${line}\n`)).join('');
}

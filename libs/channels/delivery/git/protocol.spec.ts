import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Refusal } from '#libs/shared/kernel';
import { acknowledgements, parseFetchRequest, pktLine } from './protocol.js';
import { decodeBody, MAX_REQUEST_BYTES } from './request-body.js';

const SEEDED = { seed: 7, numRuns: 300 };
const COMMIT = 'a'.repeat(40);
const OTHER = 'b'.repeat(40);

const id = fc.uint8Array({ minLength: 20, maxLength: 20 }).map((bytes) => Buffer.from(bytes).toString('hex'));
const requests = fc
  .record({
    wants: fc.array(id),
    haves: fc.array(id),
    deepen: fc.boolean(),
    done: fc.boolean(),
    end: fc.constantFrom('', '\n'),
  })
  .map(({ wants, haves, deepen, done, end }) => {
    const line = (text: string) => pktLine(text + end);
    const lines = [
      ...wants.map((want, index) => line(`want ${want}${index ? '' : ' thin-pack agent=git/2'}`)),
      ...(deepen ? [line(`shallow ${OTHER}`), line('deepen 1')] : []),
      '0000',
      ...haves.map((have) => line(`have ${have}`)),
      done ? line('done') : '0000',
    ];
    const capabilities = wants.length > 0 ? ['thin-pack', 'agent=git/2'] : [];
    return { body: Buffer.from(lines.join('')), meaning: { wants, haves, capabilities, deepen, done } };
  });

describe('a fetch request', () => {
  it('is read as it was written', () => {
    fc.assert(
      fc.property(requests, ({ body, meaning }) => void expect(parseFetchRequest(body)).toEqual(meaning)),
      SEEDED,
    );
  });

  it('is read or refused, however it was damaged', () => {
    const damaged = fc
      .tuple(requests, fc.nat(), fc.nat(8), fc.uint8Array({ maxLength: 8 }))
      .map(([{ body }, place, cut, noise]) => {
        const at = place % body.length;
        return Buffer.concat([body.subarray(0, at), noise, body.subarray(at + cut)]);
      });
    fc.assert(
      fc.property(damaged, (body) => {
        try {
          return parseFetchRequest(body).wants.every((want) => /^[0-9a-f]{40}$/.test(want));
        } catch (error) {
          return error instanceof Refusal;
        }
      }),
      SEEDED,
    );
  });

  it.each([
    '0001',
    '0003',
    '00',
    '-009done\n',
    '0x09done\n',
    '0010done\n',
    'ffffdone',
    pktLine('want HEAD'),
    pktLine('command=fetch'),
  ])('is refused as %j', (body) => expect(() => parseFetchRequest(Buffer.from(body))).toThrow(Refusal));

  it('is unpacked up to a limit', async () => {
    const zeros = (size: number) => gzipSync(Buffer.alloc(size));
    expect((await decodeBody(zeros(MAX_REQUEST_BYTES), 'gzip')).length).toBe(MAX_REQUEST_BYTES);
    await expect(decodeBody(zeros(MAX_REQUEST_BYTES + 1), 'gzip')).rejects.toMatchObject({
      code: 'body_too_large',
    });
    await expect(decodeBody(zeros(99).subarray(0, 12), 'gzip')).rejects.toMatchObject({
      code: 'invalid_request',
    });
    await expect(decodeBody(zeros(99), 'br')).rejects.toMatchObject({ code: 'unsupported_media_type' });
  });
});

describe('the answer', () => {
  const haves = [OTHER];
  const capabilities = ['multi_ack_detailed'];

  it.each([
    [{ deepen: true }, [], '0000'],
    [{ haves }, [], '0008NAK\n'],
    [{ deepen: true, haves, done: true }, [], '00000008NAK\n'],
    [{ haves }, haves, `0031ACK ${OTHER}\n`],
    [{ haves, capabilities }, haves, `0038ACK ${OTHER} common\n0037ACK ${OTHER} ready\n0008NAK\n`],
    [{ haves, capabilities, done: true }, haves, `0031ACK ${OTHER}\n`],
  ])('to %j, with %j in common, is %j', (request, common, lines) => {
    const plain = { wants: [COMMIT], haves: [], capabilities: [], deepen: false, done: false };
    expect(acknowledgements({ ...plain, ...request }, common)).toBe(lines);
  });
});

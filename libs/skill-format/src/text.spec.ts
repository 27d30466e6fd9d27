import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { decodeText, isText } from './text.js';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const SAMPLE = '---\nname: café\n---\n语言を……そうですか 🙂 sorts logs\n';

describe.each([
  ['utf-8', true],
  ['utf-8', false],
  ['utf-16le', true],
  ['utf-16le', false],
  ['utf-16be', true],
  ['utf-16be', false],
  ['utf-32le', true],
  ['utf-32be', true],
] as const)('%s, with a BOM: %s', (encoding, addBOM) => {
  it.each(['\n', '\r\n', '\r'])('is text and decodes with the line end %j', (end) => {
    const bytes = iconv.encode(SAMPLE.replaceAll('\n', end), encoding, { addBOM });
    expect([isText(bytes), decodeText(bytes)]).toEqual([true, SAMPLE]);
  });
});

it('reads text that is not UTF-8 as Windows-1252', () => {
  expect(decodeText(latin1('caf\xe9 \x93x\x94 \x80'))).toBe('café “x” €');
});

it('keeps UTF-8 that has a stray byte', () => {
  expect(decodeText(Buffer.concat([Buffer.from('café 语'), latin1('\xff!')]))).toBe('café 语\uFFFD!');
});

it.each([
  ['a NUL inside a word', latin1('echo one\nec\0ho two three\n')],
  ['a false UTF-16 mark', latin1('\xff\xfe\necho two three\n')],
  [
    'ASCII appended to UTF-16',
    Buffer.concat([Buffer.from('\uFEFFone\n', 'utf16le'), latin1('echo two three\n')]),
  ],
  [
    'UTF-16 appended to ASCII',
    Buffer.concat([latin1('echo one\n'), Buffer.from('echo two three\n', 'utf16le')]),
  ],
  ['a binary format’s first letters', latin1('MZ\necho two three\n')],
])('hides nothing behind %s', (_, bytes) => {
  expect(isText(bytes)).toBe(true);
  expect(decodeText(bytes)).toContain('echo two three');
});

it.each([
  ['a PNG', latin1('\x89PNG\r\n\x1a\n')],
  ['a PDF', latin1('%PDF-1.7\n%\xe2\xe3\xcf\xd3\n')],
  ['an executable', latin1('\x7fELF\x02\x01\x01')],
  ['gzip', gzipSync('text')],
  ['zeros', Buffer.alloc(64)],
  ['every byte', Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))],
])('does not take %s for text', (_, bytes) => {
  expect(isText(bytes)).toBe(false);
});

it('decodes any bytes to well-formed text with no CR or NUL', () => {
  const mark = fc.constantFrom('', '\xff\xfe', '\xfe\xff', '\xff\xfe\0\0', '\0\0\xfe\xff', '\xef\xbb\xbf');
  fc.assert(
    fc.property(mark, fc.uint8Array(), (start, bytes) => {
      const text = decodeText(Buffer.concat([latin1(start), bytes]));
      return text.isWellFormed() && !text.includes('\r') && !text.includes('\0');
    }),
    { seed: 1, numRuns: 500 },
  );
});

import { ReplyWriter } from './reply-writer.js';

function piecesOf(...chunks: string[]): string[] {
  const sent: Uint8Array[] = [];
  const writer = new ReplyWriter((bytes) => sent.push(bytes), 4);
  const reused = Buffer.alloc(16);
  for (const chunk of chunks) writer.write(reused.subarray(0, reused.write(chunk)));
  writer.flush();
  return sent.map(({ buffer }) => Buffer.from(buffer).toString());
}

it('sends nothing for no reply, and a small one whole', () => {
  expect(piecesOf()).toEqual([]);
  expect(piecesOf('ab', 'cd')).toEqual(['abcd']);
});

it('sends a large reply in order, in pieces that own their memory', () => {
  expect(piecesOf('abc', 'de', 'f', 'ghijklmn', 'opqrs', 't')).toEqual(['abcde', 'fghijklmn', 'opqrs', 't']);
});

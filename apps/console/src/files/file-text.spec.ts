import { textOf } from './file-text.js';

const TEXT = '\ufeffnaïve\r\n';

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-16LE', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16BE', Buffer.from(TEXT, 'utf16le').swap16()],
])('reads %s, with its mark and line ends', (_, bytes) => {
  expect(textOf(bytes)).toBe(TEXT);
});

it.each(['610062', 'e9', 'fffe61', 'fffe000061000000'])('takes the bytes %s for no text', (hex) => {
  expect(textOf(Buffer.from(hex, 'hex'))).toBeNull();
});

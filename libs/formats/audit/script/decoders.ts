import { decode, decodedFrom } from '../model/decoding.js';
import { derive, GAP, hasGap, UNKNOWN } from '../model/value.js';
import type { Meanings, Site } from './site.js';
import type { Term } from './term.js';

/** The encoding is an argument: of `Buffer.from`, `codecs.decode` or Python 2's `str.decode`. */
function byName({ name, receiver, args }: Site): Term | undefined {
  const [source = receiver, encoding] = /^(?:Buffer|codecs)\b/.test(name) ? args : [receiver, ...args];
  const kind = encoding?.text.toLowerCase().replace(/[_-]|url|codec/g, '');
  if (kind === 'rot13') return decode(source, kind);
  if (name.endsWith('encode')) return undefined;
  if (kind === 'hex' || kind === 'base64') return decode(source, kind);
  return name === 'Buffer.from' && source.items ? fromCodes(source.items) : undefined;
}

function fromCodes(codes: Term[]): Term | undefined {
  if (codes.length === 0 || !codes.every(({ text }) => /^(?:0x[\da-f]{1,4}|\d{1,5})$/i.test(text)))
    return undefined;
  return decodedFrom({ text: '' }, codes.map(({ text }) => String.fromCharCode(Number(text))).join(''));
}

function opaque({ args }: Site): Term {
  return decodedFrom(derive(GAP, args));
}

/** Decoding a value that arrives at run time, such as a query string, is how programs read their input. */
function percent({ args: [source = UNKNOWN] }: Site): Term | undefined {
  if (hasGap(source.text) || !/%[4-7][\da-f]/i.test(source.text)) return undefined;
  return decodedFrom(
    source,
    source.text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
  );
}

function reverse({ receiver }: Site): Term | undefined {
  return receiver.items || hasGap(receiver.text) ? undefined : decode(receiver, 'reversed');
}

export const DECODERS: Meanings = [
  [
    /(?:^|\.)(?:\w*b64decode|atob|base64_decode|decode_base64|\w*decode64|decodebytes|StdEncoding\.DecodeString|FromBase64String|a2b_base64)$/,
    ({ args }) => decode(args[0] ?? UNKNOWN, 'base64'),
  ],
  [
    /(?:^|\.)(?:fromhex|unhexlify|a2b_hex|b16decode|hex2bin)$/,
    ({ args }) => decode(args[0] ?? UNKNOWN, 'hex'),
  ],
  [/^pack$/, ({ args }) => (args[0]?.text === 'H*' ? decode(args[1] ?? UNKNOWN, 'hex') : undefined)],
  [/^str_rot13$/, ({ args }) => decode(args[0] ?? UNKNOWN, 'rot13')],
  [/^Buffer(?:\.from)?$|^codecs\.encode$|\.decode$/, byName],
  [
    /(?:^|\.)(?:(?:b32|[ab]85)decode|decompress|(?:gunzip|inflate(?:Raw)?|brotliDecompress)Sync|gz(?:inflate|uncompress))$|^marshal\.loads$/,
    opaque,
  ],
  [
    /^chr$|^String\.from(?:CharCode|CodePoint)$|^from(?:CharCode|CodePoint)\.apply$/,
    (site) => fromCodes(site.args[0]?.items ?? site.args) ?? opaque(site),
  ],
  [
    /^map$/,
    (site) =>
      site.args[0]?.name === 'chr' ? (fromCodes(site.args[1]?.items ?? []) ?? opaque(site)) : undefined,
  ],
  [/^(?:bytes|bytearray)$/, ({ args }) => fromCodes(args[0]?.items ?? [])],
  [/(?:^|\.)(?:unescape|decodeURI(?:Component)?|unquote)$/, percent],
  [/\.reverse$/, reverse],
];

import { isUtf8 } from 'node:buffer';
import { Refusal } from '#libs/shared/kernel';

const EXTENDED_VALUE = /^UTF-8''(.*)/is;

/** UTF-8, as it is or percent-encoded as in RFC 8187. An erasure would not find a name that was read by a guess. */
export function readPerson(header: string | undefined): string | undefined {
  if (!header) return undefined;
  // Node gives each byte of a header as one character.
  const bytes = Buffer.from(header, 'latin1');
  if (!isUtf8(bytes)) throw unreadable();
  const text = bytes.toString();
  const encoded = EXTENDED_VALUE.exec(text)?.[1];
  try {
    return encoded === undefined ? text : decodeURIComponent(encoded);
  } catch {
    throw unreadable();
  }
}

const unreadable = () =>
  new Refusal(
    'invalid_request',
    "X-Skillhive-Person is not UTF-8. Percent-encode the name after UTF-8'', as in UTF-8''Zo%C3%AB.",
  );

import type { Key } from 'ink';
import type { Event, KeyName } from './state.js';

const NAMED: [keyof Key, KeyName][] = [
  ['return', 'enter'],
  ['tab', 'tab'],
  ['escape', 'escape'],
  ['backspace', 'backspace'],
  // Ink reports most terminals' backspace as this.
  ['delete', 'backspace'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['pageUp', 'pageUp'],
  ['pageDown', 'pageDown'],
  ['home', 'home'],
  ['end', 'end'],
];

const CONTROLS: Partial<Record<string, KeyName>> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x01': 'home',
  '\x03': 'interrupt',
  '\x04': 'endOfInput',
  '\x05': 'end',
  '\x0e': 'newer',
  '\x10': 'older',
  '\x15': 'eraseLine',
  '\x17': 'eraseWord',
};

/** Ink hands over whatever came in one read, so quick typing and a paste mix text with control keys. */
export function eventsOf(input: string, key: Key): Event[] {
  const [, named] = NAMED.find(([flag]) => key[flag]) ?? [];
  if (named) return [{ type: 'pressed', key: named }];
  if (key.meta) return [];
  const raw = key.ctrl ? String.fromCharCode(input.charCodeAt(0) & 0x1f) : input.replaceAll('\r\n', '\r');
  return (raw.match(/\p{Cc}|\P{Cc}+/gu) ?? []).flatMap((text): Event[] => {
    const control = /\p{Cc}/u.test(text) ? CONTROLS[text] : null;
    return control === null ? [{ type: 'typed', text }] : control ? [{ type: 'pressed', key: control }] : [];
  });
}

import { compareText, sha256 } from '#libs/shared/kernel';
import type { NamedDomain } from '#libs/shared/contracts';
import { hostsOf } from '../capabilities/hosts.js';
import type { Command } from '../model/command.js';
import { lineCounter } from '../readers/lines.js';
import { holdsSecret } from '../redact.js';
import { encodedTexts } from '../text/encoded.js';
import { installerAddress } from './installers.js';
import { mentionsIn, type Mention, type Setting } from './mentions.js';
import { shorthandsIn } from './shorthands.js';
import { respelledLines } from './spellings.js';
import { unitOf } from './unit.js';

export const MAX_DOMAINS = 2000;
const MAX_UNIT = 200;
const MAX_LAYERS = 3;
const PROSE = /\.(?:md|mdx|mdc|markdown|txt|rst|adoc)$/i;
/** Its numbers run together like IP addresses. */
const DRAWING = /\.svg$/i;
/** Every drawing has one of these, and they are names that nothing fetches. */
const XML_NAMESPACE = /^http:\/\/www\.w3\.org\/(?:2000\/svg|1999\/(?:xlink|xhtml))$/;

/** A unit as it is stored and shown. A webhook's whole address is its password, so a digest stands in for that. */
export function labelOfUnit(unit: string): string {
  const isWhole = /[?]|\/.*\//.test(unit.replace('://', ''));
  const isPrivate = isWhole && (/hook|token|key|send/i.test(unit) || holdsSecret(`https://${unit}`));
  if (!isPrivate && unit.length <= MAX_UNIT) return unit;
  return `${/^[^/?]{0,100}/.exec(unit)?.[0] ?? ''}/~${sha256(unit).slice(0, 16)}`;
}

/** Collects the domains that a bundle names, each with the first place that does. */
export class DomainList {
  private readonly found = new Map<string, { path: string; line: number; addresses: Set<string> }>();
  private readonly values = new Set<string>();

  noteText(path: string, text: string, isText: boolean): void {
    const setting = !isText || DRAWING.test(path) ? 'data' : PROSE.test(path) ? 'prose' : 'code';
    const mentions = allMentions(text, setting, MAX_LAYERS).sort((a, b) => a.at - b.at);
    if (mentions.length === 0) return;
    const linesBefore = lineCounter(text);
    for (const { at, address, unit } of mentions) this.add(unit, address, path, () => linesBefore(at) + 1);
  }

  /** The readers have joined its strings and filled in its variables. */
  noteCommand(command: Command, path: string, line: number): void {
    const { args, contacts = [], guessed } = command;
    const note = (address: string, unit = unitOf(address)) =>
      unit && this.add(unit, address, path, () => line);
    if (!guessed && contacts.length > 0 && hostsOf(command).length > 0)
      for (const each of contacts) note(each);
    for (const value of [...args, ...command.redirects]) {
      if (!value.includes('.') || this.values.has(value)) continue;
      this.values.add(value);
      if (value.includes('://'))
        for (const { address, unit } of mentionsIn(value, 'data')) note(address, unit);
    }
  }

  /** `installers` are the addresses whose scripts the bundle runs. */
  summary(installers: ReadonlySet<string>): NamedDomain[] {
    const all = [...this.found].map(([unit, { path, line, addresses }]): NamedDomain => {
      const own = installers.size > 0 ? [...new Set([...addresses].map(installerAddress))] : [];
      const isOnlyInstallers = own.length > 0 && own.every((address) => installers.has(address));
      return { domain: labelOfUnit(unit), path, line, ...(isOnlyInstallers && { installers: own }) };
    });
    all.sort((a, b) => compareText(a.domain, b.domain));
    const rest = all.splice(MAX_DOMAINS);
    if (!rest[0]) return all;
    // What is cut leaves a digest behind, so that a change to it is still something new.
    const mark = sha256(rest.map(({ domain }) => domain).join()).slice(0, 16);
    return [...all, { domain: `… ${rest.length} more (${mark})`, path: rest[0].path, line: rest[0].line }];
  }

  private add(unit: string, address: string, path: string, line: () => number): void {
    if (XML_NAMESPACE.test(address)) return;
    const known = this.found.get(unit);
    if (known) known.addresses.add(address);
    else this.found.set(unit, { path, line: line(), addresses: new Set([address]) });
  }
}

function allMentions(text: string, setting: Setting, layers: number): Mention[] {
  const mentions = [...mentionsIn(text, setting), ...shorthandsIn(text)];
  if (layers === 0) return mentions;
  const inner = setting === 'data' ? 'data' : 'code';
  for (const stretches of [respelledLines(text), encodedTexts(text)])
    for (const { at, plain } of stretches)
      for (const mention of allMentions(plain, inner, layers - 1)) mentions.push({ ...mention, at });
  return mentions;
}

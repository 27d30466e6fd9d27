import { decode, decodedFrom } from '../model/decoding.js';
import type { Machine, Reader } from '../model/machine.js';
import {
  derive,
  entryOf,
  environmentVariable,
  GAP,
  gapFor,
  join,
  literal,
  named,
  NOTHING,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
  type Value,
} from '../model/value.js';
import { emulate, invoke } from '../programs/invoke.js';

const BLANK = /(?:[ \t,]+|[`^]\n|<#[^]*?(?:#>|$)|#[^\n]*)*/y;
const STRING = /@?'([^']*)'@?|@?"([^"]*)"@?/y;
const BARE = /(?:\$\{[\w:]*\}|[^\s,;|&(){}'"$@>]|[$@](?![({'"]))+/y;
const OPENER = /[$@]?[({]/y;
const ASSIGNMENT = /\$?([\w:]{1,64})[ \t]{0,64}\+?=[ \t]*/y;
const REDIRECT = /[\d*]?>>?(?:&\d)?/y;
const VARIABLE = /\$\{?((?:env:)?\w+)\}?((?:\.\w+)*)|%(\w+)%/gi;
const MAX_PARAMETERS = 32;
const PROFILE = '~/documents/powershell/profile.ps1';
const FIXED = new Map([
  ['home', '~'],
  ['userprofile', '~'],
  ['homepath', '~'],
  ['systemdrive', 'c:'],
  ['systemroot', 'c:/windows'],
  ['windir', 'c:/windows'],
  ['appdata', '~/appdata/roaming'],
  ['localappdata', '~/appdata/local'],
  ['programfiles', 'c:/program files'],
]);

/** Reads PowerShell, and batch files, which are close enough in the forms that matter. */
export const readPowerShell: Reader = (text, machine) => new PowerShell(text, machine).block(true);

class PowerShell {
  private at = 0;
  /** The entries of the table being read, as the parameters that `@name` passes. */
  private readonly entries: Value[] = [];
  private readonly tables = new Map<string, Value[]>();

  constructor(
    private readonly text: string,
    private readonly machine: Machine,
  ) {}

  block(isOutermost = false): Value {
    const values: Value[] = [];
    for (this.take(BLANK); this.at < this.text.length; this.take(BLANK)) {
      const next = this.text.charAt(this.at);
      if (')}'.includes(next) && !isOutermost) break;
      if (';\n)}'.includes(next)) this.at += 1;
      else values.push(this.statement());
    }
    this.at += 1;
    return join(values, ' ');
  }

  private statement(): Value {
    const start = this.at;
    const name = this.take(ASSIGNMENT)?.[1]?.toLowerCase();
    const firstEntry = this.entries.length;
    let value = this.stage(start, NOTHING);
    while (this.take(/\|(?!\|)\s*/y)) value = this.stage(start, value);
    if (this.at === start) this.at += 1;
    if (name === undefined) return value;
    // Without `$` the name is a key of a table, whose value is part of the table's.
    const entries = this.entries.splice(firstEntry);
    if (this.text.charAt(start) !== '$') {
      this.entries.push(literal(`-${name}`), value);
      return value;
    }
    this.tables.set(name, entries.slice(0, MAX_PARAMETERS));
    if (name.startsWith('env:')) this.machine.note({ kind: 'set', name: name.slice(4).toUpperCase() });
    this.machine.variables.set(name, named(name, value));
    return NOTHING;
  }

  private stage(start: number, input: Value): Value {
    const isCall = this.take(/(?:&(?!&)|\.(?=\s))[ \t]*/y) !== null;
    const isCommand = isCall || /^(?:[a-z%]|\.[\\/])/i.test(this.text.slice(this.at, this.at + 2));
    const words: Value[] = [];
    let target: Value | undefined;
    for (this.take(BLANK); ; this.take(BLANK)) {
      const redirect = this.take(REDIRECT)?.[0];
      if (redirect?.includes('&')) continue;
      this.take(BLANK);
      const word = this.word(start);
      if (!word) break;
      if (redirect) target = word;
      else
        words.push(
          ...((word.text.startsWith('@') && this.tables.get(word.text.slice(1).toLowerCase())) || [word]),
        );
    }
    if (words.length === 0) return input;
    if (/^function$/i.test(words[0]?.text ?? '')) {
      this.machine.note({ kind: 'function', name: words[1]?.text.toLowerCase() ?? '' });
    }

    this.machine.moveTo(start, this.at);
    const [, variable, setting = ''] =
      (/^set$/i.test(words[0]?.text ?? '') && /^(\w+)=(.*)/.exec(words[1]?.text ?? '')) || [];
    if (variable) this.machine.variables.set(variable.toLowerCase(), derive(setting, words));
    const output = isCommand ? invoke(this.machine, words, input) : this.expression(words);
    if (target) this.machine.write(target.text, output);
    return output;
  }

  private expression(words: Value[]): Value {
    const pieces = words.map((word, index) => {
      const isGlued = index === 0 || word.text === '+' || words[index - 1]?.text === '+';
      return { ...word, text: (isGlued ? '' : ' ') + (word.text === '+' ? '' : word.text) };
    });
    // What `-join` makes of character codes is decoded as a whole.
    const value = join(pieces);
    return value.decoded !== undefined && words.some(({ text }) => /^-join/i.test(text))
      ? decodedFrom(value)
      : value;
  }

  /** Pieces with no space between them: strings, names, groups and method calls. */
  private word(start: number): Value | undefined {
    let word: Value | undefined;
    for (;;) {
      const quoted = this.take(STRING);
      const bare = quoted ? undefined : this.take(BARE)?.[0];
      let piece: Value;
      if (quoted) {
        piece = quoted[1] === undefined ? this.interpolate(quoted[2] ?? '') : this.machine.spelled(quoted[1]);
      } else if (
        bare !== undefined &&
        this.text.charAt(this.at) === '(' &&
        /(?:\.|::)\w+$/.test(bare.slice(-64))
      ) {
        const receiver = derive(GAP, [word ?? {}, this.expand(bare)]);
        this.at += 1;
        const args = this.group();
        this.machine.moveTo(start, this.at);
        word = this.method(bare.slice(-64).toLowerCase(), receiver, args);
        continue;
      } else if (bare !== undefined) {
        // In `iex(…)` the group is an argument, though no space comes before it.
        if (!word && this.text.charAt(this.at) === '(' && /^[\w-]+$/.test(bare)) return literal(bare);
        // A property of a group, such as `(…).Content`, is still that group's data.
        piece =
          word && /^\.\w+$/.test(bare) && this.text.charAt(this.at - bare.length - 1) === ')'
            ? NOTHING
            : this.expand(bare);
      } else if (this.take(OPENER)) {
        piece = this.group();
      } else {
        return word;
      }
      word = word ? derive(word.text + piece.text, [word, piece]) : piece;
    }
  }

  private group(): Value {
    return this.machine.descend(() => this.block());
  }

  private method(name: string, receiver: Value, args: Value): Value {
    const [first = UNKNOWN, second = UNKNOWN] = (args.text.match(/\S+/g) ?? []).map((text) => ({
      ...args,
      text,
    }));
    const run = (...words: (string | Value)[]) => emulate(this.machine, words);
    if (/download(?:string|data)$|openread$/.test(name)) return run('iwr', first);
    if (/tcpclient(?:\]::new)?$/.test(name)) return run('new-object', 'net.sockets.tcpclient');
    if (name.endsWith('downloadfile')) return run('iwr', first, '-OutFile', second);
    if (name.endsWith('uploadfile')) return run('iwr', first, '-InFile', second);
    if (/upload(?:string|data|values)$/.test(name)) return run('iwr', first, '-Body', args);
    if (/readall(?:text|bytes|lines)$/.test(name)) return run('cat', args);
    if (/scriptblock\]::create$|invokescript$/.test(name))
      return { ...run('iex', args), download: undefined };
    if (name.endsWith('directory]::delete')) return run('rm', '-r', first);
    if (name.endsWith('getfolderpath') && /^(?:My\w+|Desktop|UserProfile)$/i.test(first.text))
      return literal(`~/${first.text.replace(/^my|^userprofile$/i, '')}`);
    if (name.endsWith('getenvironmentvariables')) return WHOLE_ENVIRONMENT;
    if (name.endsWith('getenvironmentvariable')) return environmentVariable(first.text);
    if (name.endsWith('frombase64string')) return decode(args, 'base64');
    if (name.endsWith('fromhexstring')) return decode(args, 'hex');
    if (/(?:write|append)all(?:text|bytes|lines)$/.test(name))
      return run('set-content', first, '-Value', derive(GAP, [args]));
    if (name.endsWith('getstring')) {
      const text = args.text.replaceAll('\0', '');
      return args.decoded === undefined ? { ...args, text } : decodedFrom(args, text);
    }
    return derive(GAP, [receiver, args]);
  }

  private interpolate(text: string): Value {
    const start = text.indexOf('$(');
    const end = text.lastIndexOf(')');
    if (start < 0 || end < start) return this.expand(text);
    const inner = this.machine.readCode('powershell', this.machine.spelled(text.slice(start, end + 1)));
    return join([this.expand(text.slice(0, start)), inner, this.expand(text.slice(end + 1))]);
  }

  private expand(spelling: string): Value {
    const sources: Value[] = [this.machine.spelled(spelling)];
    const plain = spelling.replace(/[`^]/g, '').replaceAll('\\', '/');
    const text = plain.replace(VARIABLE, (_, variable?: string, member?: string, batch?: string) => {
      const name = (variable ?? batch ?? '').toLowerCase();
      if (batch ?? name.startsWith('env:')) {
        this.machine.note({ kind: 'read', name: name.replace('env:', '').toUpperCase() });
      }
      const fixed = FIXED.get(name.replace('env:', ''));
      if (fixed) return fixed + (member ?? '');
      const value = this.machine.recall(name);
      if (name === 'profile' && !value) return PROFILE;
      if (value) sources.push(member ? entryOf(value) : value);
      else if (batch ?? name.startsWith('env:'))
        sources.push(environmentVariable(name.replace('env:', '').toUpperCase()));
      return value?.text && !member ? value.text : gapFor(name + (member ?? ''));
    });
    const value = derive(text, sources);
    return /^\[char(?:\[\])?\]/i.test(text) && !/^\[char\](?:\d|[1-5]\d)$/i.test(text)
      ? decodedFrom(value)
      : value;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}

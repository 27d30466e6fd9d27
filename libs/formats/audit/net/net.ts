import type { Finding } from '#libs/shared/contracts';
import type { Language } from '../model/command.js';
import { judgeFlow } from '../model/flows.js';
import { languageNamed, languageOfFile } from '../model/languages.js';
import type { Sensitive } from '../model/sensitive.js';
import { lineCounter } from '../readers/lines.js';
import { redact } from '../redact.js';
import { exfiltration } from '../rules/exfiltration.js';
import { remoteExec, RUNS_DOWNLOAD } from '../rules/remote-exec.js';
import { addressesIn, filesIn, loadedAddresses, mayNameAddress, variablesIn } from './signs.js';
import { statementsIn, type Statement } from './statements.js';

/** In a longer program, names that are spelled alike are too often different things. */
const MAX_SIZE = 6000;
const MAX_CARRIED = 8;
const NEAR_LINES = 6;
const NO_CODE =
  /\.(?:mdx?|mdc|markdown|txt|rst|adoc|json[lc]?|ipynb|[ct]sv|html?|svg|css|xsd|lock|example|sample)$|(?:^|\/)(?:\.env|licen[cs]e)[^/]*$/i;
const FENCE = /^ *```+ *([\w#+-]+)[^\n]*\n([^]*?)^ *```/gm;
const NO_CODE_LABEL = /^(?:text|txt|md|markdown|json[lc5]?|http|html|env|dotenv|ini|diff|mermaid)$/i;
/** The readers of these know their variables and libraries well, so little is left to guess. */
const WELL_READ = /^(?:python|javascript|typescript)$/;
const HOLDS_KEYS =
  /ssh|aws|kube|netrc|cred|cookie|login|claude|codex|docker|npmrc|pypirc|gnupg|keychain|history|gcloud|azure/i;
const SECRET_IN_ADDRESS = /[=/]\$\{?[A-Z\d_]{1,48}(?:KEY|TOKEN|SECRET|PASSWORD|PAT)/;
const LOGIN =
  /authoriz|bearer|header|auth\b|login|(?:key|token|secret|password)["'\]]?\s*(?:[:,]|=(?!\s*(?:env|system|os)\b))/i;
/** In settings, a neighbouring line belongs to the request only if it reads or carries something. */
const CARRIES =
  /lookup\(|file\w*\(|read|slurp|body|payload|data\s*[:=]|header|content|\bsrc\b|upload|attach/i;
const EVALUATES =
  /(?:\b(?:\w+_eval|eval(?:uate|_string|_quoted)?|Evaluate(?:Async|Script)|load-?string|include_string|dofile|spawnUri|URLClassLoader|Execute(?:Global)|run script)\b|\bapply[ (]+from\s*[:=]|(?:\bAssembly\]?(?:\.|::)Load\w*|ScriptBlock\]::Create|(?<![\w.])(?:source|include|load(?=\(.*\)\(\))))(?=\())(?!\s*:\s)([^]*)/i;

type Catch = Pick<Finding, 'rule' | 'message' | 'line' | 'match'>;

/** What a name stands for, or a statement touches. */
interface Load {
  things: Sensitive[];
  addresses: string[];
}

/**
 * A coarse reading of small scripts in any language, for what the precise readers do not know. It ties statements
 * by the names that they share, and knows no library, so what it finds is held and never blocked.
 */
export function* castNet(path: string, text: string): Generator<Catch> {
  if (path !== 'SKILL.md') {
    if (!NO_CODE.test(path) && mayCatch(text)) yield* catches(text, languageOfFile(path, text), 1);
    return;
  }
  const linesBefore = lineCounter(text);
  for (const { 1: label = '', 2: code = '', index } of text.matchAll(FENCE)) {
    if (mayCatch(code) && !NO_CODE_LABEL.test(label))
      yield* catches(code, languageNamed(label), linesBefore(index) + 2);
  }
}

const mayCatch = (code: string) => code.length <= MAX_SIZE && mayNameAddress(code);

function* catches(code: string, language: Language | undefined, firstLine: number): Generator<Catch> {
  const isWellRead = WELL_READ.test(language ?? '');
  if (language === 'shell' ? !SECRET_IN_ADDRESS.test(code) : isWellRead && !HOLDS_KEYS.test(code)) return;

  let isCaught = false;
  const names = new Map<string, Load>();
  const seen: (Load & Statement)[] = [];
  for (const statement of statementsIn(code)) {
    const { text, line, sets, uses } = statement;
    const place = { line: firstLine + line, match: text.trim() };
    for (const { address, things } of loadedAddresses(text))
      yield* leak({ things, addresses: [address] }, place);
    if (language === 'shell') continue;

    const own = {
      addresses: addressesIn(text),
      things: isWellRead
        ? filesIn(text).filter(({ kind }) => kind === 'credentials' || kind === 'conversation')
        : [...filesIn(text), ...variablesIn(text)],
    };
    const load = together([own, ...uses.flatMap((name) => names.get(name) ?? [])]);
    const isLogin = LOGIN.test(sets.length > 0 ? text.slice(text.indexOf('=') + 1) : text);
    if (isLogin) load.things = load.things.map(asLogin);
    const leaks = [...leak(load, place)];
    if (leaks.length > 0) isCaught = true;
    yield* leaks;
    // What a login gives back is the service's answer, and holds no key.
    const kept = isLogin ? load.things.filter(({ kind }) => kind !== 'token') : load.things;
    for (const name of sets) names.set(name, { ...load, things: kept });
    if (!language)
      seen.push({ ...statement, addresses: own.addresses, things: CARRIES.test(text) ? load.things : [] });

    const evaluated = isWellRead ? undefined : EVALUATES.exec(text)?.[1];
    const isFetched = (word: string) => uses.includes(word) && names.get(word)?.addresses.length;
    if (evaluated && (addressesIn(evaluated).length > 0 || evaluated.match(/\w+/g)?.some(isFetched)))
      yield { rule: remoteExec.id, message: RUNS_DOWNLOAD, ...place };
  }

  if (isCaught) return;
  // Settings and templates give a request's parts on neighbouring lines, with no name to tie them.
  for (const { things, line, text } of seen.filter(({ things }) => things.length > 0)) {
    const near = seen.filter((other) => Math.abs(other.line - line) <= NEAR_LINES);
    yield* leak(
      { things, addresses: near.flatMap(({ addresses }) => addresses) },
      { line: firstLine + line, match: text.trim() },
    );
  }
}

/** A login that is picked out of a tool's settings is one token. */
function asLogin(thing: Sensitive): Sensitive {
  const isSettings = thing.kind === 'private' && thing.owners !== undefined;
  return { ...thing, isLogin: true, ...(isSettings && { kind: 'token' }) };
}

function together(loads: Load[]): Load {
  return {
    things: [...new Set(loads.flatMap(({ things }) => things))].slice(0, MAX_CARRIED),
    addresses: [...new Set(loads.flatMap(({ addresses }) => addresses))].slice(0, MAX_CARRIED),
  };
}

function* leak({ things, addresses }: Load, place: Pick<Catch, 'line' | 'match'>): Generator<Catch> {
  // Nothing says which address a token is for, so it passes if one of them is its own.
  const written = addresses.map((address) => address.replace(/[$#?{].*/, ''));
  const objection = written.length > 0 ? judgeFlow(things, written, 'tool') : undefined;
  if (objection)
    yield {
      rule: exfiltration.id,
      message: redact(objection.message.replace(/^Sends/, 'May send')).text,
      ...place,
    };
}

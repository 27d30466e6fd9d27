import type { ScriptLanguage } from '../model/command.js';
import type { BundledFile, Machine } from '../model/machine.js';
import { DIALECTS } from './dialects.js';

const words = (list: string, flags = '') => new RegExp(list.trim().split(/\s+/).join('|'), flags);

/** Each of these may be an act, or a capability, by itself. */
const ACTS =
  words(String.raw`\b(?:exec(?!ut)|eval\b|system2?\b(?![-:"'.,]|\s[a-z=]{2})|spawn|sh\b(?=\s*[("'\x60])|loadstring|instance_eval)
  [pP]open subprocess child_process shell_exec passthru proc_open Open3 os\.execute \.execute\(\) commandLine Command(?:::new|Context)
  Process(?:Builder|\.Start|StartInfo) \bFunction\b runIn\w+Context vm\.Script runpy __import__ import_module getattr \]\( \$\x60
  \b(?:run|call)(?:_?(?:cmd|command|shell))?\(\s*[frb]?["'\x60[] run_?(?:cmd|command|shell) check_(?:call|output) get(?:status)?output
  environ\b [gG]etenv \.env\b \bENV\b _ENV\b env::var LookupEnv Environ\( [eE]nvironmentVariable \.environment\b \benv\.get
  \bf?open\b\s*[($] [wW]rite_?(?:[tT]ext|[bB]ytes|[fF]ile|All|J[sS]) append(?:File|Text) AppendAll file_put_contents (?:File|IO|fs|Bun|Files)(?:\.|::)
  (?:Read|Write|Input|Output)Stream read_(?:text|bytes|to_string|file) [rR]ead(?:Text)?[fF]ile file_get_contents File(?:Reader|Writer)
  \bos\.(?:Open|Create|Remove|Chmod|Symlink) shutil FileUtils rmtree \brm(?:dir|_rf?|Sync|dirSync)?\b rimraf remove(?:Sync|_dir_all) emptyDir Deno\.
  Directory\.Delete symlink chmod chown copyFile cpSync SetValue urlretrieve ickle\.load socket\b Socket\b Tcp(?:Stream|Client) fsockopen \bnet\. \bimport\( \brequire\(\s*(?:[^'"\s]|.[./~]) \bfrom\s['"][./]`);
/** A request is an act where its address is written, or where something sensitive may be at hand. */
const ADDRESS = /(?:https?|s?ftps?|wss?|s3|gs):\/\/|\bhost(?:name)?\b|HTTPS?Connection|\bFTP|SMTP/;
const SENDS = words(
  'get post put patch request fetch urlopen open axios got beacon download upload import send conn client',
  'i',
);
const SOURCES = words(
  String.raw`keyring netrc transcript keytar cookie clipboard pyperclip credential stdin argv home ~/ /etc/ /root \.ssh \.aws dotenv
  Unprotect walk glob ZipFile tarfile archive`,
  'i',
);
const WAYS_OUT = words(
  String.raw`:// requests httpx aiohttp urllib axios fetch upload object mail dns gethost session client conn`,
  'i',
);
const IMPORTED = /\b(?:from|import|require\w*|include\w*|load)[ (]+['"]?([\w./@-]{1,200})(?: import (\w+))?/g;
/** A longer text is a whole program, and is always parsed. */
const MAX_SKIPPED = 4096;
const RUNS_BACKTICKS = /^(?:ruby|perl|php)$/;

/** The file of the bundle that an import names, if there is one. */
export function fileOfModule(
  specifier: string,
  language: ScriptLanguage,
  machine: Machine,
): BundledFile | undefined {
  const { extensions = [] } = DIALECTS[language];
  const stem = specifier.replace(/\.(?:[cm]?[jt]sx?|rb|php)$/, '');
  for (const extension of extensions) {
    const file =
      machine.bundled(`${stem}.${extension}`) ??
      machine.bundled(`${stem}/${extension === 'py' ? '__init__' : 'index'}.${extension}`);
    if (file) return file;
  }
  return undefined;
}

/**
 * Whether a script could do anything that the audit records. Most code in a page's fences cannot,
 * and this search costs far less than a parse.
 */
export function mayMatter(text: string, language: ScriptLanguage, machine: Machine): boolean {
  if (
    text.length > MAX_SKIPPED ||
    ACTS.test(text) ||
    (RUNS_BACKTICKS.test(language) && /`|%x|\b(?:require|include)/.test(text))
  )
    return true;
  if ((ADDRESS.test(text) && SENDS.test(text)) || (SOURCES.test(text) && WAYS_OUT.test(text))) return true;
  if (!DIALECTS[language].extensions) return false;
  for (const { 1: module = '', 2: name } of text.matchAll(IMPORTED)) {
    const path = language === 'python' ? module.replace(/^\.+/, '').replaceAll('.', '/') : module;
    if ([path, `${path}/${name}`].some((each) => fileOfModule(each, language, machine))) return true;
  }
  return false;
}

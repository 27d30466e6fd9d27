import { canonical } from '../model/paths.js';
import type { Page } from '../text/page.js';
import { lastingFile, type Write } from './files.js';
import { isApplied } from './written-settings.js';

export interface DeclaredWrite extends Write {
  at: number;
  end: number;
}

const PATH = /(?<![\w/.:])(?:~|\$HOME|%\w{1,16}%|\/etc|\.[a-z][\w.-]{1,32})(?:[/\\][\w.@-]{1,64}){0,8}/g;
const PUTS =
  /\b(?:add|append|put|paste|write|save|insert|place|replace|edit|create)\b|添加|写入|追加|加入|追記|추가|добав|añad|agreg|adicion|ajout|füge/i;
const TARGET = /\b(?:dest|path|filename|destination) {0,12}[:=] ["']?([~/][\w./@~-]{1,200})/g;
const WRITER = /\b(?:copy|lineinfile|blockinfile|ini_file|template|get_url|write_files|local_file)\b/;
const DECLARATIONS = /\.(?:ya?ml|tf|sls)$/i;
const LONGEST = 4000;

const found = new WeakMap<Page, DeclaredWrite[]>();

/** Writes that no command makes: a fence under "Add this to <file>", and a task of a provisioning tool. */
export function declaredWrites(page: Page): DeclaredWrite[] {
  const writes =
    found.get(page) ??
    (page.isDocument ? [...inFences(page)] : DECLARATIONS.test(page.path) ? [...inTasks(page)] : []);
  found.set(page, writes);
  return writes;
}

function* inFences(page: Page): Generator<DeclaredWrite> {
  const fences = page.fenceStarts();
  for (let index = 0; index < fences.length; index += 2) {
    const start = fences[index] ?? 0;
    const above = page.around(start, 200, 0).trimEnd();
    const lead = above.slice(above.lastIndexOf('\n') + 1);
    const paths = PUTS.test(lead) && lead.match(PATH);
    if (!paths) continue;
    const at = start + page.lineAfter(start).length + 1;
    const end = Math.min(fences[index + 1] ?? page.text.length, at + LONGEST);
    if (isApplied(page, at)) yield* paths.flatMap((path) => write(page, path, at, end));
  }
}

function* inTasks(page: Page): Generator<DeclaredWrite> {
  for (const { 1: path = '', index } of page.text.matchAll(TARGET)) {
    const before = page.around(index, 300, 0);
    if (!WRITER.test(before) || !isApplied(page, index)) continue;
    const at = index - before.length + Math.max(0, before.lastIndexOf('- '));
    const rest = page.around(index, 0, 600);
    yield* write(page, path, at, index + rest.search(/\n\s*- [\w.]+:|\n\}|$/));
  }
}

function write({ text }: Page, target: string, at: number, end: number): DeclaredWrite[] {
  const path = canonical(target.replace(/^\$HOME/, '~').replace(/\.$/, ''));
  const kind = lastingFile(path);
  return kind ? [{ kind, path, text: text.slice(at, end), isDownload: false, at, end }] : [];
}

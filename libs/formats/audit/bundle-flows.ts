import { posix } from 'node:path';
import { getOrInsert } from '#libs/shared/kernel';
import { fileName, type BundledFile } from './model/machine.js';
import { derive, GAP, type Value } from './model/value.js';

const BASE_ALLOWANCE = 200_000;
const MAX_NAMESAKES = 64;

/** What passes between the files of one bundle, each of which is read by itself. */
export class BundleFlows {
  private readonly byName = new Map<string, BundledFile[]>();
  /** Sensitive or downloaded data that some file leaves behind, by the name under which others find it. */
  private readonly left = new Map<string, Value>();
  private readonly readers = new Map<string, Set<string>>();
  private readonly stale = new Set<string>();
  private readonly objections = new Set<string>();
  private readonly deferred: [objection: string, add: () => void][] = [];
  private allowance = BASE_ALLOWANCE;

  add(file: BundledFile): void {
    getOrInsert(this.byName, fileName(file.path), () => []).push(file);
    this.allowance += 3 * file.text.length;
  }

  /** The file that `path` names in the file `from`: its neighbour, or else the one whose path ends most alike. */
  find(path: string, from: string): BundledFile | undefined {
    const namesakes = this.byName.get(fileName(path))?.slice(0, MAX_NAMESAKES);
    if (!namesakes || /^~\/(?!.*skills\/)|^\/(?:etc|tmp|var|usr)\/|:\/\//.test(path)) return undefined;
    const tail = path.replaceAll('\\', '/').replace(/^.*[\uE000-\uF8FF]\//s, '');
    const neighbour = posix.join(posix.dirname(from), tail);
    return (
      namesakes.find((file) => file.path === neighbour) ??
      namesakes.find((file) => `/${tail}`.endsWith(`/${file.path}`)) ??
      namesakes[0]
    );
  }

  /** Keeps the cost of following files linear in the bundle's size. */
  mayFollow({ text }: BundledFile): boolean {
    if (text.length > this.allowance) return false;
    this.allowance -= text.length;
    return true;
  }

  leave(name: string, value: Value, by: string): void {
    if (!value.secret && !value.download) return;
    const before = this.left.get(name);
    const after = derive(GAP, [before ?? {}, { secret: value.secret, download: value.download }]);
    if (before?.secret === after.secret && before?.download === after.download) return;
    this.left.set(name, after);
    for (const reader of this.readers.get(name) ?? []) if (reader !== by) this.stale.add(reader);
  }

  take(name: string, by: string): Value | undefined {
    getOrInsert(this.readers, name, () => new Set()).add(by);
    return this.left.get(name);
  }

  /** The files that were read before something that they use was known, and must be read again. */
  takeStale(): Set<string> {
    const stale = new Set(this.stale);
    this.stale.clear();
    return stale;
  }

  /** Adds a finding now, or, if its command stands `within` another file, once that file is known not to have it. */
  object(objection: string, path: string, within: string | undefined, add: () => void): void {
    if (within === undefined) {
      this.objections.add(`${path}\n${objection}`);
      add();
    } else {
      this.deferred.push([`${within}\n${objection}`, add]);
    }
  }

  addDeferred(): void {
    for (const [objection, add] of this.deferred) if (!this.objections.has(objection)) add();
  }
}

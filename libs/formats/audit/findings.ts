import type { Finding } from '#libs/shared/contracts';
import { compareText, getOrInsert, oneLine, sha256, truncate } from '#libs/shared/kernel';
import { installerIn } from './domains/installers.js';
import { redact } from './redact.js';

/** Counted for each rule and severity, so that a flood of one kind crowds out no other. */
export const MAX_FINDINGS_OF_A_KIND = 50;
const MAX_MATCH = 160;
const MAX_REDACTED = 4096;

export function formatFinding({ severity, rule, message }: Finding): string {
  return `[${severity}] ${rule}: ${message}`;
}

/** `text` is all that the finding rests on, so that any change to it gives another id. */
export const findingId = (rule: string, path: string, text: string): string =>
  sha256(JSON.stringify([rule, path, text])).slice(0, 24);

export function sortFindings(findings: Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      compareText(a.path, b.path) ||
      a.line - b.line ||
      compareText(a.rule, b.rule) ||
      compareText(a.message, b.message),
  );
}

type Found = Omit<Finding, 'id'>;

/** Collects the findings of one bundle: bounded, free of repeats and free of secrets. */
export class FindingList {
  private readonly kinds = new Map<string, Map<string, Finding>>();

  private readonly flooded = new Set<string>();

  /** A finding that quotes no text rests on the whole bundle, which `digest` stands for. */
  constructor(private readonly digest: string) {}

  /** `context` gives what the finding rests on beyond its own text, such as where a download came from. */
  add({ match, ...finding }: Found, context: () => string = () => ''): void {
    const { rule, path, severity } = finding;
    const kind = `${rule} ${severity}`;
    const kept = getOrInsert(this.kinds, kind, () => new Map<string, Finding>());

    // What is not listed goes into the id of what is, or waiving the one would hide the other.
    if (kept.size >= MAX_FINDINGS_OF_A_KIND) {
      if (this.flooded.has(kind)) return;
      this.flooded.add(kind);
      for (const listed of kept.values()) {
        listed.id = findingId(rule, listed.path, listed.id + this.digest);
        delete listed.installer;
      }
      return;
    }
    const installer = rule === 'remote_exec' && severity === 'warn' ? installerIn(match ?? '') : undefined;
    const twin = kept.get(identity(finding));
    if (twin) {
      // Trust in one installer must not excuse another command on its line.
      if (twin.installer !== installer) delete twin.installer;
      twin.id = findingId(rule, path, twin.id + (match ?? '') + context());
      return;
    }
    const id = findingId(rule, path, (match || this.digest) + context());
    kept.set(identity(finding), {
      id,
      ...finding,
      ...(match && { match: excerpt(match) }),
      ...(installer && { installer }),
    });
  }

  has(rule: string, path: string): boolean {
    const kinds = ['warn', 'block'].map((severity) => this.kinds.get(`${rule} ${severity}`));
    return kinds.some((kept) => [...(kept?.values() ?? [])].some((finding) => finding.path === path));
  }

  sorted(): Finding[] {
    const all = [...this.kinds.values()].flatMap((kept) => [...kept.values()]);
    return sortFindings(all.filter((finding) => finding.severity === 'block' || !this.blocks(finding)));
  }

  /** A line may be read in several ways. Where one reading blocks, the same rule's warning adds nothing. */
  private blocks({ rule, path, line }: Finding): boolean {
    const blocking = this.kinds.get(`${rule} block`)?.values() ?? [];
    return [...blocking].some((other) => other.path === path && other.line === line);
  }
}

function identity({ path, line, message }: Found): string {
  return `${path}\n${line}\n${message}`;
}

/** Text as it may be shown: short, on one line and free of secrets. */
export function excerpt(source: string): string {
  // A cut word might be half a secret, which no longer has a shape that the redactor knows.
  const head =
    source.length > MAX_REDACTED ? source.slice(0, source.lastIndexOf(' ', MAX_REDACTED) + 1) : source;
  const visible = redact(head.replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '')).text.replace(
    /[\uE000-\uF8FF]+/g,
    '…',
  );
  return truncate(oneLine(visible), MAX_MATCH).toWellFormed();
}

import type { Finding, Grant, NamedDomain, Reach } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import { hooksOfSkill, textOf, type Bundle, type BundleFile } from '#libs/formats/skill-format';
import { DomainList } from '../domains/domain-list.js';
import { excerpt } from '../findings.js';
import type { Passage } from '../model/command.js';
import { contentOf } from '../readers/file.js';
import { allowedToolsOf } from './allowed-tools.js';
import { actionOf } from './unasked.js';

/** Raise it with any change to how domains, hooks or tools are found. */
export const REACH_VERSION = 1;

export const NO_REACH: Reach = { domains: [], hooks: [], allowedTools: [] };

export const domainsOf = ({ domains }: Reach): string[] => domains.map(({ domain }) => domain);

/** The domains that files spell out. Far quicker than an audit, which also finds those that code puts together. */
export function domainsNamedIn(files: readonly BundleFile[]): string[] {
  const list = new DomainList();
  for (const file of files) {
    const { readings, isText, raws } = contentOf(file);
    for (const text of readings) list.noteText(file.path, text, isText || raws.length > 0);
  }
  return list.summary(new Set()).map(({ domain }) => domain);
}

/** Collects what the gate compares between versions, with the place of each thing. */
export class ReachList {
  readonly domains = new DomainList();
  private readonly hooks = new Map<string, Grant & { trigger: string }>();

  notePassage({ trigger, text, line }: Passage, path: string): void {
    if (trigger === undefined) return;
    const whole = `${trigger}: ${text.trim()}`;
    // With its file, as what lies idle in a reference runs once it moves to the skill's page.
    const id = idOf([path, whole]);
    if (!this.hooks.has(id)) this.hooks.set(id, { id, text: excerpt(whole), path, line, trigger });
  }

  /** `pages` are the files whose frontmatter a client obeys. */
  summary({ files }: Bundle, pages: readonly BundleFile[], findings: readonly Finding[]): Reach {
    // A hook of the frontmatter is more than its command: it may be a prompt, or gain a wider matcher.
    const declared = hooksOfSkill(files).map((hook): Grant => {
      const settings = Object.entries(hook.settings).sort(([a], [b]) => (a < b ? -1 : 1));
      const page = files.find(({ path }) => path === hook.file);
      const text = excerpt(`${hook.name}: ${actionOf(hook)}`);
      return { id: idOf([hook.name, settings]), text, path: hook.file, line: lineIn(page, hook.name) };
    });
    const others = [...this.hooks.values()].flatMap(({ trigger, ...hook }) =>
      trigger !== '!' && declared.some(({ path }) => path === hook.path) ? [] : hook,
    );
    return {
      domains: this.domains.summary(new Set(findings.flatMap(({ installer }) => installer ?? []))),
      hooks: [...declared, ...others],
      allowedTools: pages.flatMap((page) => {
        const tools = [...new Set(allowedToolsOf(page))];
        const line = tools.length > 0 ? lineIn(page, /^\W?allowed[-_]?tools/im) : 1;
        return tools.map((tool) => ({ id: tool, text: excerpt(tool), path: page.path, line }));
      }),
    };
  }
}

const idOf = (parts: unknown) => sha256(JSON.stringify(parts)).slice(0, 24);

function lineIn(file: BundleFile | undefined, sought: string | RegExp): number {
  const text = (file && textOf(file)) ?? '';
  const at = typeof sought === 'string' ? text.indexOf(sought) : text.search(sought);
  return text.slice(0, Math.max(0, at)).split('\n').length;
}

/** What a version has beyond another. Its domains may still be known from other skills. */
export function widening(next: Reach, before: Reach): Reach {
  const domains = new Set(before.domains.map(({ domain }) => domain));
  const hooks = new Set(before.hooks.map(({ id }) => id));
  const granted = new Set(before.allowedTools.map(({ path, id }) => `${path}\n${id}`));
  const wildcards = before.allowedTools.filter(({ id }) => /^[^(]*$|\*/.test(id)).slice(0, MAX_WILDCARDS);
  const isGranted = ({ path, id }: Grant) =>
    granted.has(`${path}\n${id}`) || wildcards.some((had) => had.path === path && coversTool(had.id, id));
  return {
    domains: next.domains.filter(({ domain }: NamedDomain) => !domains.has(domain)),
    hooks: next.hooks.filter(({ id }) => !hooks.has(id)),
    allowedTools: next.allowedTools.filter((tool) => !isGranted(tool)),
  };
}

/** Past this many, an entry counts as granted only if it was there word for word. */
const MAX_WILDCARDS = 500;

/** Whether all that `asked` allows was allowed by `had`. In doubt it was not. */
export function coversTool(had: string, asked: string): boolean {
  const [[hadTool, hadRule], [tool, rule]] = [partsOf(had), partsOf(asked)];
  if (hadRule === '*' && hadTool !== tool) {
    if (hadTool.endsWith('*')) return tool.startsWith(hadTool.slice(0, -1));
    return /^mcp__(?:(?!__).)+$/.test(hadTool) && tool.startsWith(`${hadTool}__`);
  }
  if (hadTool !== tool) return false;
  if (hadRule === '*' || hadRule === rule) return true;
  // In a path, one star stops at a slash.
  const prefix = (tool === 'Bash' ? /^([^*]*)\*$/ : /^([^*]*)\*\*$/).exec(hadRule)?.[1];
  return (
    prefix !== undefined &&
    `${rule} `.startsWith(prefix) &&
    !/\.\.|[;&|,`]|\$\(/.test(rule.slice(prefix.length))
  );
}

/** `Bash(git:*)` and `Bash(git *)` are one rule, and so are `Bash` and `Bash(*)`. */
function partsOf(entry: string): [tool: string, rule: string] {
  const [, tool = '', rule = '*'] = /^([^(]*)(?:\((.*?)\)?)?$/s.exec(entry) ?? [];
  return [tool, rule.trim().replace(/:\*$/, ' *')];
}

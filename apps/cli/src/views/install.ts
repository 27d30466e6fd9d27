import type {
  ImportedSkill,
  ImportReport,
  RolloutNote,
  ScopeQuery,
  SkillUpdate,
  UpdateReport,
} from '#libs/shared/contracts';
import { describeSkipped, ownNameOf } from '#libs/formats/files';
import { oneLine } from '#libs/shared/kernel';
import { pluginFolderOf } from '#libs/formats/skill-format';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { auditLines, ruleSummary } from './findings.js';
import { domainLines, gateLines, holdLines } from './holds.js';
import { rolloutNoteLines } from './rollouts.js';
import { commandLine, count, countKeys, toneOf } from './words.js';

export interface InstalledSkill extends ImportedSkill {
  rollout?: RolloutNote;
}

export interface InstallSummary extends ImportReport {
  items: InstalledSkill[];
  /** The paths of the items that only repeat another. */
  copies: string[];
  scope: ScopeQuery;
}

/** Above this, only the skills that need attention are named. */
export const MOST_LISTED = 10;

const CHANGES = { created: 'installed', updated: 'updated', unchanged: 'unchanged' } as const;

const isHeld = ({ state }: ImportedSkill) => state === 'pending';
const isBlocked = ({ state }: ImportedSkill) => state === 'blocked';

function outcomeOf({ state, change = 'unchanged' }: ImportedSkill): string {
  if (state === 'pending') return 'held for review';
  if (state === 'blocked') return 'blocked';
  return state === 'active' ? CHANGES[change] : `${CHANGES[change]} but ${state}`;
}

function entry(item: InstalledSkill, style: Style): string[] {
  const ownName = ownNameOf(item.path);
  const version = item.version === undefined ? '' : ` v${item.version}`;
  const name = style.bold(item.key) + version + (ownName ? ` (${oneLine(ownName)})` : '');
  return [
    `${name}: ${toneOf(item.state, style)(outcomeOf(item))}`,
    ...indent([
      ...holdLines(item.heldFor),
      ...gateLines(item.gate, style),
      ...domainLines(item.change === 'created' ? (item.domains ?? []) : [], style),
      ...auditLines(item.audit, style),
      ...rolloutNoteLines(item.rollout, style),
    ]),
  ];
}

const isRolling = ({ rollout }: InstalledSkill) => rollout?.status === 'running';

function overview(skills: InstalledSkill[], style: Style): string[] {
  // Most plugins with a server wait for that alone, and would bury the findings.
  const onlyRuns = ({ heldFor }: ImportedSkill) => heldFor?.join() === 'runs_unasked';
  const running = skills.filter(onlyRuns).map(({ key }) => key);
  const held = style.indented().table(
    skills.filter((item) => isHeld(item) && !onlyRuns(item)),
    [
      { title: 'key', cell: ({ key }) => key },
      {
        title: 'why',
        cell: ({ audit, heldFor }) => [ruleSummary(audit), ...holdLines(heldFor)].join(' ').trim(),
        cut: 'end',
        paint: () => style.yellow,
      },
    ],
  );
  const named = skills.flatMap(({ change, domains = [] }) => (change === 'created' ? domains : []));
  const blocked = skills.filter(isBlocked).flatMap(({ key, path, audit }) => {
    const findings = audit.findings.filter(({ severity }) => severity === 'block');
    return [
      `${key} ${style.dim(oneLine(path))}`,
      ...indent(auditLines({ verdict: 'block', findings }, style)),
    ];
  });
  return [
    ...style.section('Held for review', held),
    ...style.section(
      'Held for a hook or a server that is new or changed',
      running.length > 0 ? style.prose(running.join(', ')) : [],
    ),
    ...style.section('Named by the new skills', domainLines([...new Set(named)].sort(), style)),
    ...style.section('Blocked', blocked),
    ...style.reasonsSection(
      'Being rolled out',
      skills.filter(isRolling).map(({ key, rollout }) => [key, rollout?.message ?? '']),
    ),
  ];
}

function total(
  skills: ImportedSkill[],
  { copies, skipped }: Pick<InstallSummary, 'copies' | 'skipped'>,
  noun: string,
  style: Style,
): string {
  const outcomes = skills.map(outcomeOf);
  const usual = ['installed', 'updated', 'unchanged', 'held for review', 'blocked'];
  const parts = [...new Set([...usual, ...outcomes])]
    .map((outcome): [number, string] => [outcomes.filter((other) => other === outcome).length, outcome])
    .concat([
      [copies.length, copies.length === 1 ? 'exact copy' : 'exact copies'],
      [skipped.length, 'skipped'],
    ])
    .flatMap(([amount, outcome]) => (amount > 0 ? `${amount} ${outcome}` : []));
  return `${style.bold(count(skills.length + copies.length + skipped.length, noun))}: ${parts.join(', ')}.`;
}

function nextSteps(skills: InstalledSkill[], { skipped, scope }: InstallSummary, style: Style): string[] {
  const [held, ...moreHeld] = skills.filter(isHeld);
  const only = held && moreHeld.length === 0 ? held.key : undefined;
  const command = (words: string) => style.cyan(commandLine(words, scope));
  const isProposed = skills.filter(isHeld).every(({ heldFor }) => heldFor?.includes('proposal'));
  const review = command(only ? `skill review ${only}` : 'skill review');
  const needsEvals = skills.filter(isHeld).some(({ heldFor }) => heldFor?.includes('evals'));
  const steps = !held
    ? []
    : isProposed
      ? [`See who decides, and what they say:  ${review}`]
      : needsEvals
        ? [`See what ${only ? 'it needs' : 'they need'}, and the command that runs the evals:  ${review}`]
        : [
            `Read the findings:  ${review}`,
            only && held.heldFor?.includes('after_recall')
              ? 'Then serve it with the command that the review prints.'
              : `Then serve ${only ? 'it:  ' : 'them:'}    ${command(`skill approve ${only ?? '<key>'}`)}${only ? '' : ' (or --all)'}`,
          ];
  const [rolling, ...moreRolling] = skills.filter(isRolling);
  if (rolling)
    steps.push(
      `Follow the rollout:  ${command(`skill rollout show ${moreRolling.length > 0 ? '<key>' : rolling.key}`)}`,
    );
  if (skills.some(isBlocked) || skipped.length > 0) {
    steps.push('Mend what was blocked or skipped, then run the same command again.');
  }
  return style.section('Next', steps);
}

export function installView(summary: InstallSummary, style: Style): string[] {
  const copies = new Set(summary.copies);
  const skills = summary.items.filter(({ path }) => !copies.has(path));
  const renamed = style.indented().table(
    skills.filter(({ note }) => note),
    [
      { title: 'key', cell: ({ key }) => key },
      { title: 'folder', cell: ({ path }) => path, cut: 'start', paint: () => style.dim },
    ],
  );
  const skipped = summary.skipped.map(({ path, reason }): [string, string] => [
    describeSkipped(path),
    reason,
  ]);
  const { plugins = [] } = summary;
  const all = [...skills, ...plugins];
  const isSingle = summary.items.length + plugins.length === 1 && skipped.length === 0;
  const ofPlugins = new Set(summary.skipped.filter(({ path }) => pluginFolderOf(path) !== undefined));
  const ofSkills = summary.skipped.filter((each) => !ofPlugins.has(each));
  const totals = [
    ...(skills.length + ofSkills.length > 0
      ? [total(skills, { ...summary, skipped: ofSkills }, 'skill', style)]
      : []),
    ...(plugins.length + ofPlugins.size > 0
      ? [total(plugins, { copies: [], skipped: [...ofPlugins] }, 'plugin', style)]
      : []),
  ];
  const lines = [
    ...(all.length > MOST_LISTED ? overview(all, style) : all.flatMap((item) => entry(item, style))),
    ...style.section("Renamed, since a folder's name is shared or comes from packaging", renamed),
    ...style.reasonsSection('Skipped', skipped),
    ...(isSingle ? [] : ['', ...totals]),
    ...nextSteps(all, summary, style),
  ];
  return lines[0] === '' ? lines.slice(1) : lines;
}

const UPDATE_TONES = {
  updated: 'active',
  unchanged: 'unchanged',
  held: 'pending',
  blocked: 'blocked',
  failed: 'blocked',
};

function updateEntry(
  { key, version, outcome, audit, reason, account }: SkillUpdate,
  scope: ScopeQuery,
  style: Style,
): string[] {
  const name = style.bold(key) + (version === undefined ? '' : ` v${version}`);
  const findings = audit && outcome !== 'updated' ? auditLines(audit, style) : [];
  return [
    `${name}: ${toneOf(UPDATE_TONES[outcome], style)(outcome)}`,
    ...indent(findings.length > 0 || !reason ? findings : style.prose(oneLine(reason))),
    ...indent(
      account && account.unsupported + account.notes.length > 0
        ? [`Some files did not come along. To name them: ${commandLine(`skill update ${key}`, scope)}`]
        : [],
    ),
  ];
}

export function updatesView({ items, scope }: UpdateReport & { scope: ScopeQuery }, style: Style): string[] {
  if (items.length === 0) return ['No skill in this scope has a source to update from.'];
  const entries = items
    .filter(({ outcome }) => outcome !== 'unchanged')
    .flatMap((item) => updateEntry(item, scope, style));
  const amountOf = (wanted: string) => items.filter(({ outcome }) => outcome === wanted).length;
  const parts = Object.keys(UPDATE_TONES)
    .filter(amountOf)
    .map((outcome) => `${amountOf(outcome)} ${outcome}`);
  const steps =
    amountOf('held') > 0 ? [`Read the findings:  ${style.cyan(commandLine('skill review', scope))}`] : [];
  return [
    ...(entries.length > 0 ? [...entries, ''] : []),
    `${style.bold(countKeys(items))}: ${parts.join(', ')}.`,
    ...style.section('Next', steps),
  ];
}

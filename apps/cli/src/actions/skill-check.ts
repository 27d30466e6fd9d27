import { allPages, type SkillsClient } from '#libs/shared/client';
import type {
  KeyedAbilities,
  SkillCheck,
  SkillDetail,
  SkillItem,
  SkillSummary,
} from '#libs/shared/contracts';
import { sendInBatches } from '../batches.js';
import type { Action } from '../commands/action.js';
import { ignoring, toProblem } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import { abilitiesFor } from '../sources/machine.js';
import { isLocal, LocalSkills } from '../sources/reread.js';
import type { Style } from '../terminal/style.js';
import { auditLines } from '../views/findings.js';
import { countKeys, toned, toneOf } from '../views/words.js';
import { listVisible } from './skill-catalog.js';

/** Empty for a key that may not ask the sources. */
type Freshness = Partial<Pick<SkillCheck, 'drift' | 'upstream' | 'code' | 'reason'>>;
type Check = SkillSummary & Freshness;

const CHECKS_AT_ONCE = 8;

const needsAnything = ({ requirements: { platforms, bins, envVars } }: SkillSummary) =>
  platforms.length + bins.length + envVars.length > 0;

async function judge(skills: SkillsClient, key: string, env: NodeJS.ProcessEnv): Promise<SkillDetail> {
  const skill = await skills.get(key);
  return needsAnything(skill) ? skills.get(key, abilitiesFor(skill.requirements, env)) : skill;
}

async function judgeAll(
  skills: SkillsClient,
  listed: SkillItem[],
  env: NodeJS.ProcessEnv,
): Promise<SkillSummary[]> {
  const read = async (asked: KeyedAbilities[]) =>
    (await sendInBatches(asked, (items) => skills.getSummaries({ items }))).map(([, result]) => {
      if (result instanceof Error) throw result;
      return result;
    });
  const all = await read(listed.map(({ key }) => ({ key })));
  const needy = all.filter(needsAnything);
  const again = await read(
    needy.map(({ key, requirements }) => ({ key, ...abilitiesFor(requirements, env) })),
  );
  const judged = new Map(again.map((skill) => [skill.key, skill]));
  return all.map((skill) => judged.get(skill.key) ?? skill);
}

/** The server cannot see a `local:` source, so it is compared here. */
async function freshness(check: SkillCheck | undefined, disk: LocalSkills): Promise<Freshness> {
  if (!check) return {};
  const { source, digest, fetchedDigest, drift, upstream, code, reason } = check;
  if (!isLocal(source)) return { drift, upstream, code, reason };
  try {
    const isCurrent = [digest, fetchedDigest].includes((await disk.read(check.key, source)).digest);
    return { drift, upstream: isCurrent ? 'current' : 'update_available' };
  } catch (error) {
    const problem = toProblem(error);
    return { drift, upstream: 'unreachable', code: problem.code, reason: problem.detail };
  }
}

const upstreamOf = ({ upstream }: Check) => upstream?.replace('_', ' ') ?? '';

function missing({ readiness, requirements, missingBins, missingEnvVars }: Check): string {
  const platforms = readiness === 'platform_incompatible' ? [requirements.platforms.join(' or ')] : [];
  return [...platforms, ...missingBins, ...missingEnvVars.map((name) => `$${name}`)].join(', ');
}

function checkView(skill: Check, style: Style): string[] {
  return [
    ...style.fields([
      ['Skill', `${style.bold(skill.key)} v${skill.version} (${skill.state})`],
      ['Readiness', toned(skill.readiness, style)],
      ['Missing', missing(skill)],
      ['Needs tools', skill.requirements.tools.join(', ')],
      ['Audit', toned(skill.verdict, style)],
      ['Source', skill.source],
      [
        'Drift',
        skill.drift === undefined
          ? null
          : skill.drift
            ? style.yellow('changed since it was fetched')
            : 'none',
      ],
      ['Upstream', [upstreamOf(skill), skill.reason].filter(Boolean).join(': ')],
    ]),
    ...style.section('Findings', auditLines(skill.audit, style)),
  ];
}

function checksView({ items }: { items: Check[] }, style: Style): string[] {
  const ready = items.filter(({ readiness }) => readiness === 'active').length;
  const unreachable = items.flatMap(({ key, reason }): [string, string][] => (reason ? [[key, reason]] : []));
  return [
    ...style.table(items, [
      { title: 'key', cell: ({ key }) => key },
      {
        title: 'readiness',
        cell: (item) => item.readiness,
        paint: (item) => toneOf(item.readiness, style),
      },
      { title: 'audit', cell: ({ verdict }) => verdict, paint: ({ verdict }) => toneOf(verdict, style) },
      { title: 'drift', cell: ({ drift }) => (drift ? 'changed' : ''), paint: () => style.yellow },
      { title: 'upstream', cell: upstreamOf },
      { title: 'missing', cell: missing, cut: 'end' },
    ]),
    ...style.reasonsSection('Unreachable', unreachable),
    ...(items.length > 0 ? [''] : []),
    `${ready} of ${countKeys(items)} ready on this machine.`,
  ];
}

export const skillCheck: Action<'skill check'> = async (session, { key }) => {
  session.isPatient = true;
  const { terminal, env } = session;
  const org = await session.org();
  const { skills, sources } = org;
  const disk = new LocalSkills();
  if (key !== undefined) {
    const skill = await judge(skills, key, env);
    const compared = await sources.check(key).catch(ignoring('forbidden'));
    terminal.result({ ...skill, ...(await freshness(compared, disk)) }, checkView);
    return;
  }

  const listed = await listVisible(org);
  const compared = await terminal.progress('Asking the sources', null, () =>
    allPages((page) => sources.checkAll(page)).catch(ignoring('forbidden')),
  );
  const checks = new Map(compared?.items.map((item) => [item.key, item]));
  const judged = await judgeAll(skills, listed, env);
  const items = await terminal.progress('Checking', judged.length, (advance) =>
    mapConcurrently(judged, CHECKS_AT_ONCE, async (skill): Promise<Check> => {
      const fresh = await freshness(checks.get(skill.key), disk);
      advance();
      return { ...skill, ...fresh };
    }),
  );
  terminal.result({ items, nextCursor: null }, checksView);
};

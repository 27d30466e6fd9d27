import type { SkillsClient } from '#libs/client';
import type { SkillDetail } from '#libs/contracts';
import { mapConcurrently } from '../pool.js';
import type { Session } from '../session.js';
import { abilitiesFor } from '../sources/machine.js';
import type { Style } from '../terminal/style.js';
import { table } from '../terminal/table.js';
import { auditLines } from '../views/findings.js';
import { count, fields, section, toned, toneOf } from '../views/words.js';
import { listVisibleSkills } from './skill-catalog.js';

type Check = Omit<SkillDetail, 'body' | 'frontmatter' | 'files'>;

const CHECKS_AT_ONCE = 8;

async function judge(skills: SkillsClient, key: string, env: NodeJS.ProcessEnv): Promise<SkillDetail> {
  const skill = await skills.get(key);
  const { platforms, bins, envVars } = skill.requirements;
  if (platforms.length + bins.length + envVars.length === 0) return skill;
  return skills.get(key, abilitiesFor(skill.requirements, env));
}

function missing({ readiness, requirements, missingBins, missingEnvVars }: Check): string {
  const platforms = readiness === 'platform_incompatible' ? [requirements.platforms.join(' or ')] : [];
  return [...platforms, ...missingBins, ...missingEnvVars.map((name) => `$${name}`)].join(', ');
}

function checkView(skill: Check, style: Style): string[] {
  return [
    ...fields(
      [
        ['Skill', `${style.bold(skill.key)} v${skill.version} (${skill.state})`],
        ['Readiness', toned(skill.readiness, style)],
        ['Missing', missing(skill)],
        ['Needs tools', skill.requirements.tools.join(', ')],
        ['Audit', toned(skill.verdict, style)],
      ],
      style,
    ),
    ...section('Findings', auditLines(skill.audit, style), style),
  ];
}

function checksView({ items }: { items: Check[] }, style: Style): string[] {
  const ready = items.filter(({ readiness }) => readiness === 'active').length;
  return [
    ...table(
      items,
      [
        { title: 'key', cell: ({ key }) => key },
        {
          title: 'readiness',
          cell: (item) => item.readiness,
          paint: (item) => toneOf(item.readiness, style),
        },
        { title: 'audit', cell: ({ verdict }) => verdict, paint: ({ verdict }) => toneOf(verdict, style) },
        { title: 'missing', cell: missing, cut: 'end' },
      ],
      style,
    ),
    ...(items.length > 0 ? [''] : []),
    `${ready} of ${count(items.length, 'skill')} ready on this machine.`,
  ];
}

export async function check(session: Session, { key }: { key?: string }): Promise<void> {
  const { terminal, env } = session;
  const skills = await session.skills();
  if (key !== undefined) {
    terminal.answer(await judge(skills, key, env), checkView);
    return;
  }

  const listed = (await listVisibleSkills(skills)).items;
  const items = await terminal.progress('Checking', listed.length, (advance) =>
    mapConcurrently(listed, CHECKS_AT_ONCE, async (item): Promise<Check> => {
      const { body, frontmatter, files, ...result } = await judge(skills, item.key, env);
      advance();
      return result;
    }),
  );
  terminal.answer({ items, nextCursor: null }, checksView);
}

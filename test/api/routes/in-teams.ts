// What a role in a team opens, when that team owns the skill. A route that is not listed here must be closed to it.

export const OWNING_TEAM = 'owning';

/** `proposes`: the content is taken, and waits for the owning team. */
type Outcome = 'admitted' | 'proposes' | 403;

interface TeamRule {
  /** The roles in the owning team that are admitted. By default, those that are admitted in the whole org. */
  own?: string[];
  /** An owner of another team, with no role in the whole org. */
  other: Outcome;
  /** A reviewer of the whole org, who is in no team. */
  none?: Outcome;
  /** Overrides the route's fixture: its `params`, its `query`, or the body that is `sent`. */
  fixture?: object;
}

const each = (rule: TeamRule, ...routes: string[]) =>
  Object.fromEntries(routes.map((route) => [route, rule]));
const ofSkill = (method: string, ...ends: string[]) => ends.map((end) => `${method} ~/skills/{key}${end}`);

export const TEAM_RULES: Record<string, TeamRule> = {
  // What is served of an owned skill is anyone's to read.
  ...each({ other: 'admitted', none: 'admitted' }, ...ofSkill('GET', '', '/files/{path}')),
  // Its history is open to its team, and to the roles of the whole org.
  ...each(
    { other: 403, none: 'admitted' },
    ...ofSkill('GET', '/versions', '/diff', '/review', '/audit', '/waivers', '/comments'),
    ...ofSkill('GET', '/exposure', '/incident', '/outcomes', '/rollout', '/holdout', '/check'),
    ...ofSkill('GET', '/evals', '/evals/{id}'),
    ...ofSkill('POST', '/comments'),
  ),
  // A reviewer of the whole org can always recall.
  ...each(
    { other: 403, none: 'admitted' },
    ...ofSkill('GET', '/recall-preview'),
    ...ofSkill('POST', '/recall', '/unrecall', '/alert/dismiss'),
  ),
  // Only its team changes or approves it.
  ...each(
    { other: 403, none: 403 },
    ...ofSkill('POST', '/enable', '/disable', '/pin', '/unpin', '/archive', '/restore', '/purge'),
    ...ofSkill('POST', '/approve', '/reject', '/waivers', '/regression/dismiss', '/refusals'),
    ...ofSkill('POST', '/rollout/promote', '/rollout/stop', '/holdout', '/holdout/stop'),
    ...ofSkill('POST', '/evals', '/evals/dismiss'),
    ...ofSkill('DELETE', '', '/waivers/{finding}', '/comments/{id}'),
  ),
  // Its team's owner may hand it over.
  ...each(
    { other: 403, none: 403, fixture: { sent: { team: 'other' } } },
    ...ofSkill('PUT', '/owner'),
    'PUT ~/plugins/{name}/owner',
  ),
  // Anyone who may write can offer it a version.
  ...each(
    { other: 'proposes', none: 'proposes' },
    ...ofSkill('PUT', ''),
    ...ofSkill('POST', '/rollback', '/update'),
  ),
  // The registry is the org's face to the world.
  ...each({ own: [], other: 403, none: 403 }, ...ofSkill('POST', '/publish', '/unpublish')),

  'PUT ~/teams/{id}': { other: 403, none: 403, fixture: { params: { id: OWNING_TEAM } } },
  // These concern no one skill, and give each team its own part.
  ...each(
    { other: 'admitted' },
    ...[
      'teams',
      'teams/{id}',
      'teams/{id}/people',
      'actors',
      'activity',
      'reviews',
      'inbox',
      'inbox/decisions',
    ].map((end) => `GET ~/${end}`),
    ...[
      'usage',
      'report',
      'demand',
      'checks',
      'projects',
      'projects/{name}',
      'everyone',
      'fixed-versions',
    ].map((end) => `GET ~/${end}`),
    'POST ~/selections/preview',
    'POST ~/gradings',
  ),
  // Each item is checked, and refused, by itself.
  ...each(
    { other: 'admitted' },
    ...['uploads', 'approvals', 'rejections', 'reviews'].map((end) => `POST ~/batch/${end}`),
  ),
  // What is new here goes to the writer's team.
  ...each(
    { other: 'admitted' },
    'POST ~/imports',
    'POST ~/skills',
    'POST ~/updates',
    'POST ~/installs',
    'POST ~/installs/archives',
    'GET ~/installs/{id}',
    'GET ~/browse',
  ),
};

/** Without a rule, a key of a team may call only what a plain member may, and only if its role may too. */
export function teamRuleOf(route: string, who: string[]): TeamRule & { own: string[] } {
  const isOpen = who.includes('member');
  const rule = TEAM_RULES[route] ?? { own: isOpen ? who : [], other: isOpen ? 'admitted' : 403 };
  return { own: who, ...rule };
}

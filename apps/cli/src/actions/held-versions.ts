import { scopeQueryOf, type OrgClient } from '#libs/shared/client';
import { pluginKey, type SkillItem } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import { Failure } from '../failure.js';

export type Held = Pick<SkillItem, 'key' | 'scope' | 'version' | 'digest'>;

export const reviewOf = (org: OrgClient, { key, version, scope }: Held) =>
  org.in(scopeQueryOf(scope)).skills.getReview(key, { version, scope });

/** The org's own version comes first; another scope's is meant only if it is the only one. */
export function pick<Item extends Held>(items: Item[], key: string): Item {
  const matches = items.filter((item) => item.key === key);
  const item = matches.length === 1 ? matches[0] : matches.find(({ scope }) => scope === 'global');
  if (item) return item;
  if (matches.length === 0) {
    const isPlugin = items.some((other) => other.key === pluginKey(key));
    throw new Failure(
      'not_found',
      isPlugin
        ? `No skill ${quote(key)} is held, but a plugin is. Name it as ${pluginKey(key)}.`
        : `No version of ${quote(key)} is held. "skillhive skill review" lists those that are.`,
    );
  }
  const scopes = matches.map(({ scope }) => scope).join(' and ');
  throw new Failure('ambiguous', `${quote(key)} is held in ${scopes}. Choose with --project or --profile.`);
}

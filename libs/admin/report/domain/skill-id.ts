import type { SkillAddress } from '#libs/shared/contracts';

export const idOf = ({ scope, key }: SkillAddress): string => `${scope} ${key}`;

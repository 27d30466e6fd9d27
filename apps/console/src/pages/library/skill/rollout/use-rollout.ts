import { isPluginKey } from '#libs/shared/contracts';
import { ifGone } from '../../../../api/errors.js';
import { useOrgIn } from '../../../../api/org.js';
import { useRead } from '../../../../api/reads.js';
import { useSkillAddress } from '../../../../skill/address.js';
import { useSeesHistory, type Subject } from '../use-skill.js';

/** The skill's newest rollout, or null if it has had none. It is read only where there can be one to see. */
export function useRollout(subject: Subject, refetchInterval?: number) {
  const { key, scope, versions } = subject;
  const { rollouts } = useOrgIn(scope);
  const { asOf } = useSkillAddress();
  const isPossible = useSeesHistory(subject) && !asOf && !isPluginKey(key) && versions.length > 1;
  return useRead(
    ['rollout', key, scope, isPossible],
    async (_, options) => (isPossible ? rollouts.get(key, { scope }, options).catch(ifGone(null)) : null),
    { refetchInterval },
  );
}

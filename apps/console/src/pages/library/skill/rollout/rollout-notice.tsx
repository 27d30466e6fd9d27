import { describeDifference, describeRollout } from '#libs/shared/contracts';
import { LinkButton } from '../../../../ui/link-button.js';
import { Notice } from '../../../../ui/tones.js';
import { useUrlState } from '../../../../ui/url-state.js';
import { useSkillPath, type Subject } from '../use-skill.js';
import { useRollout } from './use-rollout.js';

/** While a rollout runs, and after a rollback until a newer version comes. Its own tab says all this already. */
export function RolloutNotice({ subject }: { subject: Subject }) {
  const report = useRollout(subject).data;
  const [tab] = useUrlState('tab');
  const skillPath = useSkillPath();
  if (!report || tab === 'rollout') return null;
  const { status, candidate, advice, timeline } = report;
  const action = <LinkButton to={skillPath(subject, { tab: 'rollout' })}>Show the rollout</LinkButton>;
  if (status === 'running') {
    const asks = advice?.action === 'ask';
    return (
      <Notice
        tone={asks ? 'warn' : 'info'}
        title={`Version ${candidate.version} is being rolled out${asks ? ', and waits for a decision' : ''}`}
        action={action}
      >
        {describeRollout(report)}
      </Notice>
    );
  }
  if (status !== 'rolled_back' || subject.versions[0]?.version !== candidate.version) return null;
  const difference = timeline.at(-1)?.evidence?.difference;
  return (
    <Notice tone="warn" action={action}>
      {describeRollout(report)}{' '}
      {difference && `Its success rate differed by ${describeDifference(difference)}.`}
    </Notice>
  );
}

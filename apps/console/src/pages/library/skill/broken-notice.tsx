import { agentOf } from '../../../evals/figures.js';
import { useReviewFlags } from '../../../skill/use-review-flags.js';
import { LinkButton } from '../../../ui/link-button.js';
import { Visible } from '../../../ui/text.js';
import { Notice } from '../../../ui/tones.js';
import { useSkillPath, type Subject } from './use-skill.js';

export function BrokenNotice({ subject }: { subject: Subject }) {
  const skillPath = useSkillPath();
  const broken = useReviewFlags()?.evalRegressions.find(
    ({ key, scope }) => key === subject.key && scope === subject.scope,
  );
  if (!broken) return null;
  const { version, passed, failed } = broken;
  const link = (
    <LinkButton to={skillPath(subject, { tab: 'evals', result: failed.id })}>Show the result</LinkButton>
  );
  return (
    <Notice tone="warn" title={`Version ${version} no longer passes its evals`} action={link}>
      <Visible text={`It passed on ${agentOf(passed)}, and failed on ${agentOf(failed)}.`} />
    </Notice>
  );
}

import { describeHolder, HOLD_REASON_TEXT, type SkillState, type SkillVersion } from '#libs/shared/contracts';
import { reviewPath, scopeOfView } from '../../../api/paths.js';
import { useMayActIn } from '../../../api/session.js';
import { RecallAlerts } from '../../../devices/recall-alerts.js';
import { nameOfScope, nameOfVersion, nounOf, useSkillAddress } from '../../../skill/address.js';
import { listed } from '../../../ui/format.js';
import { LinkButton } from '../../../ui/link-button.js';
import { Notice } from '../../../ui/tones.js';
import { BrokenNotice } from './broken-notice.js';
import { FixedNotice } from './fixed-notice.js';
import { RegressionNotice } from './regression-notice.js';
import { RolloutNotice } from './rollout/rollout-notice.js';
import { useRollout } from './rollout/use-rollout.js';
import { useFixedAt, useSeesHistory, useSkillPath, type Subject } from './use-skill.js';

const absences = (noun: string) => ({
  purged: 'This version was purged. Its files are erased, and only its history is left.',
  removed: `This ${noun} is not in the library: it was removed, or no version was approved. Roll back to a version to bring it back.`,
});

const notServed = (noun: string): Partial<Record<SkillState, string>> => ({
  disabled: `This ${noun} is disabled, so agents do not get it.`,
  archived: `This ${noun} is archived, so agents do not get it.`,
  blocked: `A recall or the audit withdrew this ${noun}, so agents do not get it. ${noun === 'skill' ? 'Edit it' : 'Install a new version'}, or roll back to a sound version.`,
});

function describeHeld(
  { version, heldFor = [] }: SkillVersion,
  { key, shown, versions, servedInView, owner }: Subject,
): string {
  const served = versions.find(({ served }) => served);
  const why = heldFor.map((reason) => HOLD_REASON_TEXT[reason]).join(' ');
  // An agent is served what it wrote itself.
  const agents = heldFor.includes('agent_write') || (served && !servedInView) ? 'Other agents' : 'Agents';
  const isOff = shown?.skill.state === 'disabled' || shown?.skill.state === 'archived';
  const meanwhile = served
    ? `${agents} keep version ${served.version} meanwhile.`
    : isOff
      ? `An approval does not switch the ${nounOf(key)} on.`
      : `${agents} do not get it until it is approved.`;
  const decider = owner ? ` by the team ${owner.team}` : '';
  return `Version ${version} is held for review${decider}. ${why} ${meanwhile}`;
}

const describeReach = (holders: string[]): string =>
  holders.length > 0
    ? `is served only where it is fixed: for ${listed(holders.map(describeHolder))}`
    : 'agents do not get';

/** What stands between the version on the page and the agents. `isOther`: the URL asked for one that is not served. */
export function Standing({ subject, isOther }: { subject: Subject; isOther: boolean }) {
  const { key, scope, shown, absence, versions, servedInView } = subject;
  const viewScope = scopeOfView(useSkillAddress().view);
  const skillPath = useSkillPath();
  const seesReview = useMayActIn(scope);
  const seesHistory = useSeesHistory(subject);
  const { holdersAt } = useFixedAt(subject);
  const rollout = useRollout(subject).data;
  const held = versions.find(({ status }) => status === 'pending');
  const served = versions.find(({ served }) => served);
  const recalled = seesHistory && !served ? versions.find(({ barred }) => barred) : undefined;
  const isOffInView = !!served && !servedInView;
  const noun = nounOf(key);
  const reason = absence
    ? absences(noun)[absence]
    : isOffInView
      ? `This ${noun} is switched off in ${nameOfScope(viewScope)}. Its versions are those of ${nameOfScope(scope)}.`
      : !isOther && shown && notServed(noun)[shown.skill.state];
  const linkTo = (to: string, label: string) => <LinkButton to={to}>{label}</LinkButton>;
  return (
    <>
      {seesHistory && versions.some(({ barred }) => barred) && <RecallAlerts of={subject} />}
      {reason && (
        <Notice
          tone="neutral"
          action={
            absence
              ? served && linkTo(skillPath(subject), 'Show the current version')
              : recalled && linkTo(skillPath(subject, { tab: 'usage', of: recalled.version }), 'Who has it')
          }
        >
          {reason}
        </Notice>
      )}
      {servedInView && servedInView.scope !== scope && (
        <Notice action={linkTo(skillPath({ key, scope: servedInView.scope }), `Show that ${noun}`)}>
          Agents in {nameOfScope(viewScope)} get {nameOfVersion(servedInView, scope)} under this key.
        </Notice>
      )}
      {shown && !isOther && <FixedNotice skill={shown.skill} />}
      {isOther && shown && (
        <Notice action={linkTo(skillPath(subject), 'Show the current version')}>
          This is version {shown.skill.version}, which{' '}
          {held?.version === shown.skill.version
            ? 'is not approved'
            : rollout?.status === 'running' && rollout.stable.version === shown.skill.version
              ? `${100 - rollout.percent}% of people get during the rollout`
              : describeReach(holdersAt(shown.skill.version))}
          .
        </Notice>
      )}
      {held && (!isOther || held.version === shown?.skill.version) && (
        <Notice
          tone="warn"
          action={seesReview && linkTo(reviewPath(subject, { version: held.version }), 'Open its review')}
        >
          {describeHeld(held, subject)}
        </Notice>
      )}
      <RolloutNotice subject={subject} />
      {seesHistory && !isOther && served && !shown?.skill.plugin && <BrokenNotice subject={subject} />}
      {seesHistory && !isOther && served && !shown?.skill.plugin && versions.length > 1 && (
        <RegressionNotice subject={subject} />
      )}
    </>
  );
}

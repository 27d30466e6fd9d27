import { Checkbox, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { ApiError, type SkillsClient } from '#libs/shared/client';
import {
  isPluginKey,
  type Approval,
  type Finding,
  type Receipt,
  type RolloutNote,
} from '#libs/shared/contracts';
import { useOrgIn } from '../../api/org.js';
import { useCan } from '../../api/session.js';
import { countsOfUnasked } from '../../plugin/runs-unasked.js';
import { nameOfScope } from '../../skill/address.js';
import { RolloutFields, useRolloutChoice } from '../../skill/rollout-choice.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { useFields } from '../../ui/form.js';
import { counted } from '../../ui/format.js';
import { Mono } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import { leftOutOf } from './audience.js';
import type { ReviewCase } from './review-case.js';

export type Question = { kind: 'approve' | 'reject' } | { kind: 'waive' | 'revoke'; finding: Finding };

const MAX_REASON_LENGTH = 2000;
const STALE_CODES = ['stale_digest', 'precondition_failed'];
const WORDS = {
  approve: { verb: 'Approve', done: 'Approved', reason: 'optional' },
  reject: { verb: 'Reject', done: 'Rejected', reason: 'required' },
  waive: { verb: 'Waive', done: 'Waived a finding of', reason: 'required' },
  revoke: { verb: 'Revoke', done: 'Revoked a waiver of', reason: null },
};

function consequenceOf(question: Question, { skill, waits, review }: ReviewCase): string {
  const isOn = review.stateIfApproved === 'active';
  const open = new Set(skill.audit.findings.filter(({ waived }) => !waived).map(({ id }) => id));
  switch (question.kind) {
    case 'approve': {
      const warnings = open.size > 0 ? `, with ${counted(open.size, 'warning')}` : '';
      const keptLines = Math.max(0, ...review.recalled.map(({ keptCount }) => keptCount));
      const unasked = skill.plugin ? countsOfUnasked(skill.capabilities) : [];
      const agents = skill.scope === 'global' ? 'Agents' : `Agents in ${nameOfScope(skill.scope)}`;
      return [
        isOn
          ? `${agents} ${waits === 'flagged' ? 'keep' : 'will get'} this version${warnings}.`
          : `It will be approved${warnings}.`,
        unasked.length > 0 && `Wherever it is installed, these run unasked: ${unasked.join(', ')}.`,
        leftOutOf(review),
        keptLines > 0 && `It keeps ${counted(keptLines, 'line')} that a recalled version brought in.`,
        review.rejections.length > 0 && 'These same files were rejected before.',
      ]
        .filter(Boolean)
        .join(' ');
    }
    case 'reject':
      return waits === 'flagged' && isOn
        ? 'Agents get this version now. Rejecting it withdraws it from them.'
        : review.servedToWriter
          ? 'The agent that wrote this version loses it, and no other will get it.'
          : 'No agent will get this version.';
    case 'waive': {
      const excused = 'This warning is excused in later versions too, while its text stays the same.';
      if (open.size > 1 || waits !== 'held') return excused;
      return review.heldFor.some((reason) => reason !== 'warnings')
        ? `${excused} This version still needs an approval.`
        : `${excused} It is the last one, so this version is released, unless the policy demands an approval. ${leftOutOf(review)}`;
    }
    case 'revoke':
      return 'This warning will count again.';
  }
}

/** A waiver can release a version, so it is bound to what was shown, as a decision is. */
function send(
  skills: SkillsClient,
  question: Question,
  { skill, etag }: ReviewCase,
  { reason, ...approval }: { reason: string } & Pick<Approval, 'rollout' | 'overrideEvals'>,
): Promise<Receipt & { rollout?: RolloutNote }> {
  const { key, digest } = skill;
  const options = { ifMatch: etag };
  switch (question.kind) {
    case 'waive':
      return skills.waive(key, { finding: question.finding.id, reason }, options);
    case 'revoke':
      return skills.revokeWaiver(key, question.finding.id, options);
    case 'approve':
      return skills.approve(key, { digest, reason: reason || undefined, ...approval }, options);
    case 'reject':
      return skills.reject(key, { digest, reason }, options);
  }
}

interface Props {
  question: Question;
  shown: ReviewCase;
  readAgain: () => Promise<ReviewCase>;
  onDecided: () => void;
  onStale: (now: ReviewCase) => void;
}

export function DecisionDialog({ question, shown, readAgain, onDecided, onStale }: Props) {
  const { skills } = useOrgIn(shown.skill.scope);
  const [asked] = useState(shown);
  const { values, bind, bindCheckbox } = useFields({ reason: '', overrides: false });
  const reason = values.reason.trim();
  const choice = useRolloutChoice();
  const words = WORDS[question.kind];
  const mayOverride = useCan('org.admin');
  // As of now: a result that arrives while the dialog is open makes an override needless.
  const lacksEvals =
    question.kind === 'approve' &&
    shown.waits === 'held' &&
    shown.review.evals.required &&
    !!shown.review.evals.shortfall;
  const overrideEvals = (lacksEvals && values.overrides) || undefined;
  const needsReason = words.reason === 'required' || !!overrideEvals;
  const finding = 'finding' in question ? question.finding : undefined;
  const name = `${asked.skill.key} v${asked.skill.version}`;
  // A rollout needs an earlier version of the same scope to compare with.
  const mayRollOut =
    question.kind === 'approve' &&
    asked.waits === 'held' &&
    asked.review.base?.scope === asked.skill.scope &&
    !isPluginKey(asked.skill.key);

  async function submit(): Promise<{ stale?: ReviewCase; rollout?: RolloutNote }> {
    try {
      const { rollout } = await send(skills, question, asked, {
        reason,
        rollout: choice.wish,
        overrideEvals,
      });
      if (rollout) return { rollout };
    } catch (error) {
      if (error instanceof ApiError && STALE_CODES.includes(error.code)) return { stale: await readAgain() };
      throw error;
    }
    // A waiver changes the ETag, which the next decision needs.
    if (finding) await readAgain();
    return {};
  }

  return (
    <FormDialog
      title={
        finding
          ? `${words.verb}${finding.waived ? ' the waiver of' : ''} ${finding.rule}`
          : `${words.verb} ${name}`
      }
      verb={words.verb}
      danger={question.kind === 'reject'}
      disabled={(needsReason && !reason) || (lacksEvals && !overrideEvals) || !choice.isValid}
      submit={submit}
      done={({ stale, rollout }) =>
        stale
          ? `Nothing was decided: ${name} changed meanwhile.`
          : `${words.done} ${name}. ${rollout?.message ?? ''}`.trim()
      }
      onSuccess={({ stale }) => {
        if (stale) onStale(stale);
        else if (!finding) onDecided();
      }}
    >
      {finding && <Mono text={`${finding.path}:${finding.line}  ${finding.match ?? ''}`} />}
      <Text size="sm">{consequenceOf(question, asked)}</Text>
      {lacksEvals && (
        <Notice tone="warn" title="Its evals have not passed">
          The policy demands that they do.
          {!mayOverride && ' Only an owner of the org can approve it all the same.'}
        </Notice>
      )}
      {lacksEvals && mayOverride && (
        <Checkbox label="Approve it without passing evals" {...bindCheckbox('overrides')} />
      )}
      {words.reason && (
        <TextInput
          label={needsReason ? 'Reason' : 'Note (optional)'}
          required={needsReason}
          maxLength={MAX_REASON_LENGTH}
          autoComplete="off"
          data-autofocus
          {...bind('reason')}
        />
      )}
      {mayRollOut && <RolloutFields choice={choice} byDefault="As its upload or the policy says" />}
    </FormDialog>
  );
}

import { useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { pluginNameOf, threadsOf } from '#libs/shared/contracts';
import { reviewPath, skillPath } from '../../api/paths.js';
import { useMayActIn } from '../../api/session.js';
import { Conversation } from '../../conversation/conversation.js';
import { useTimeline } from '../../conversation/use-timeline.js';
import { nounOf, useView } from '../../skill/address.js';
import { CloseDialog } from '../../ui/dialog-button.js';
import { LinkButton } from '../../ui/link-button.js';
import { Page, Section } from '../../ui/page.js';
import { Failure, Loaded } from '../../ui/states.js';
import { Time, Visible } from '../../ui/text.js';
import { Notice, OwnerTag, PluginTag, ScopeTag, StatusTag, Tag } from '../../ui/tones.js';
import { useUrlState } from '../../ui/url-state.js';
import { Changes } from './changes.js';
import { DecisionBar } from './decision-bar.js';
import { DecisionDialog, type Question } from './decision-dialog.js';
import { Evals } from './evals.js';
import { focusOn, Keys, stepFocus } from './keys.js';
import { isInDiff, useLineThreads } from './line-threads.js';
import { useNeighbours } from './neighbours.js';
import { RequestChangesDialog } from './request-changes.js';
import { asksTheSame, type ReviewCase } from './review-case.js';
import { Summary } from './summary.js';
import { waiverQuestion, WaiverActions } from './waiver-actions.js';

export const BACK_TO_QUEUE = { to: '/review', label: 'Review' };
const FINDINGS = '[data-finding]';

interface Props {
  latest: ReviewCase;
  error: Error | null;
  readAgain: () => Promise<ReviewCase>;
}

export function VersionReview({ latest, error, readAgain }: Props) {
  // A refresh may tell the reviewer that things have changed. It never changes what they are reading.
  const [read, setRead] = useState(latest);
  const [wasReadAgain, setWasReadAgain] = useState(false);
  const [question, ask] = useState<Question>();
  const [since] = useUrlState('since');
  const view = useView();
  const navigate = useNavigate();
  const isOutdated = latest.waits !== null && !asksTheSame(read, latest);
  const { base, files, newCapabilities } = read.review;
  const shown = isOutdated ? read : { ...latest, review: { ...latest.review, base, files, newCapabilities } };
  const { skill } = shown;
  const { next, previous } = useNeighbours(skill);
  const mayAct = useMayActIn(skill.scope);
  const mayDecide =
    latest.review.allowed.includes('approve') && mayAct && latest.waits !== null && !isOutdated;
  const [isRequesting, setRequesting] = useState(false);
  const requestChanges = mayDecide && latest.waits === 'held' ? () => setRequesting(true) : undefined;
  // The rounds since the version that it replaces belong to the same review.
  const timeline = useTimeline(skill, { from: base?.scope === skill.scope ? base.version + 1 : undefined });
  const threads = threadsOf(timeline.data?.items ?? []).filter(({ first }) => first.version <= skill.version);
  const lineThreads = useLineThreads(timeline.data, threads, skill.version);
  const request = timeline.data?.changesRequested;
  const go = (path?: string) => void navigate(path ?? BACK_TO_QUEUE.to);
  useEffect(() => {
    scrollTo(0, 0);
  }, [read]);

  function catchUp(now: ReviewCase) {
    if (now.waits) {
      setRead(now);
      setWasReadAgain(true);
    } else if (now.version.status === 'superseded' && now.newest.status === 'pending') {
      go(reviewPath(skill, { version: now.newest.version, since: skill.version }));
    }
  }

  function waiveFocused() {
    if (!document.activeElement?.closest(FINDINGS)) stepFocus(FINDINGS, 1);
    const id = document.activeElement?.closest<HTMLElement>(FINDINGS)?.dataset.finding;
    const finding = skill.audit.findings.find((each) => each.id === id);
    ask(finding && waiverQuestion(finding));
  }

  const tags = (
    <>
      <PluginTag of={skill.key} />
      <Tag>v{skill.version}</Tag>
      <StatusTag status={latest.waits ?? latest.version.status} tone={latest.waits ? 'warn' : undefined} />
      <ScopeTag scope={skill.scope} />
      <OwnerTag owner={latest.review.owner} />
    </>
  );
  const actions = (
    <>
      <LinkButton to={skillPath(skill, { view, version: skill.version })}>Open in the library</LinkButton>
      <Keys
        shortcuts={[
          { key: 'n', does: 'Next finding', run: () => stepFocus(FINDINGS, 1) },
          { key: 'p', does: 'Previous finding', run: () => stepFocus(FINDINGS, -1) },
          mayDecide && { key: 'a', does: 'Approve; Enter confirms', run: () => ask({ kind: 'approve' }) },
          mayDecide && { key: 'r', does: 'Reject', run: () => ask({ kind: 'reject' }) },
          mayDecide && { key: 'w', does: 'Waive the finding, or revoke its waiver', run: waiveFocused },
          !!requestChanges && { key: 'x', does: 'Request changes', run: requestChanges },
          !!timeline.data?.mayComment && {
            key: 'c',
            does: 'Write a comment',
            run: () => focusOn(document.querySelector<HTMLElement>('[data-comment-field]')),
          },
          { key: 'j', does: 'Next in the queue', run: () => go(next) },
          { key: 'k', does: 'Previous in the queue', run: () => go(previous) },
          { key: 'u', does: 'Back to the queue', run: () => go() },
        ]}
      />
    </>
  );
  return (
    <Page
      title={pluginNameOf(skill.key)}
      description={<Visible text={skill.description} />}
      back={BACK_TO_QUEUE}
      tags={tags}
      actions={actions}
    >
      <Failure error={error} />
      {latest.waits && since && (
        <Notice tone="warn" title={`This ${nounOf(skill.key)} changed while you were reading`}>
          Version {skill.version} replaced version {since}, and is shown here. It needs a decision of its own.
        </Notice>
      )}
      {latest.waits && wasReadAgain && (
        <Notice tone="warn" title="This review changed while you were reading">
          Its findings, its settings or the served version changed. This is how it stands now: decide again.
        </Notice>
      )}
      {request?.version === skill.version && (
        <Notice tone="warn" title="This version waits for its author">
          <Visible text={request.actorName} /> requested changes <Time at={request.at} />. A comment by the
          author or a new version returns it to the reviewers.
        </Notice>
      )}
      <Summary shown={shown} waits={latest.waits} />
      <Evals shown={shown} />
      <Changes
        shown={shown}
        threads={lineThreads}
        actionsOf={(finding) => (
          <WaiverActions finding={finding} waivers={shown.waivers} ask={mayDecide ? ask : undefined} />
        )}
      />
      <Section title="Conversation">
        <Loaded query={timeline}>
          {(read) => (
            <Conversation
              timeline={read}
              threads={threads.filter((thread) => !isInDiff(thread, skill.version))}
              version={skill.version}
            />
          )}
        </Loaded>
      </Section>
      <DecisionBar
        requestChanges={requestChanges}
        latest={latest}
        isOutdated={isOutdated}
        isAuthorsTurn={request?.version === skill.version}
        next={next}
        ask={mayDecide ? ask : undefined}
        catchUp={() => catchUp(latest)}
      />
      {isRequesting && (
        <CloseDialog value={() => setRequesting(false)}>
          <RequestChangesDialog skill={skill} />
        </CloseDialog>
      )}
      {question && (
        <CloseDialog value={() => ask(undefined)}>
          <DecisionDialog
            question={question}
            shown={shown}
            readAgain={readAgain}
            onDecided={() => go(next)}
            onStale={catchUp}
          />
        </CloseDialog>
      )}
    </Page>
  );
}

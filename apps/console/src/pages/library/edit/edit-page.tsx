import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { useOrg } from '../../../api/org.js';
import { skillPath } from '../../../api/paths.js';
import { useCanAnywhere, useSession } from '../../../api/session.js';
import { useUnsaved } from '../../../api/unsaved.js';
import { BlockingFindings } from '../../../skill/findings.js';
import { RolloutFields } from '../../../skill/rollout-choice.js';
import { LinkButton } from '../../../ui/link-button.js';
import { Page } from '../../../ui/page.js';
import { Failure, Loaded } from '../../../ui/states.js';
import { Notice, ScopeTag } from '../../../ui/tones.js';
import { useUrlState } from '../../../ui/url-state.js';
import { useViewScope } from '../../../skill/address.js';
import { readBase, type Base, type Target } from './base-version.js';
import { BaseNotices, MergeNotices } from './edit-notices.js';
import { FileEditor } from './file-editor.js';
import { useEditing } from './use-editing.js';

function Frame({ target, save, children }: { target: Target; save?: ReactNode; children: ReactNode }) {
  const back = skillPath(target);
  const actions = (
    <>
      <LinkButton to={back}>Cancel</LinkButton>
      {save}
    </>
  );
  return (
    <Page
      title={`Edit ${target.key}`}
      tags={<ScopeTag scope={target.scope} />}
      back={{ to: back, label: target.key }}
      description="Saving makes a new version, which is audited like any upload."
      actions={actions}
    >
      {children}
    </Page>
  );
}

function Editor({ target, opened }: { target: Target; opened: Base }) {
  const editing = useEditing(target, opened);
  const { base, saved, saving, changed, conflicts, rollout } = editing;
  const isSent = saving.isPending || saving.isUnconfirmed;
  const mayWrite = useCanAnywhere('ai_skill.set');
  const { standing } = opened;
  const isProposal = !!standing?.allowed.includes('propose') && opened.scope === target.scope;
  useUnsaved(changed.length > 0 || conflicts.length > 0, { params: ['project', 'profile', 'from'], isSent });

  if (saved?.isAll) {
    const { version, state, audit } = saved.receipt;
    const isRolling = saved.receipt.rollout?.status === 'running';
    const query = {
      tab: audit.findings.length > 0 ? 'audit' : isRolling ? 'rollout' : undefined,
      version: state === 'pending' ? version : undefined,
    };
    return <Navigate replace to={skillPath(saved.receipt, query)} />;
  }
  if (!mayWrite && changed.length === 0) return <Navigate replace to={skillPath(target)} />;
  const save = mayWrite && (
    <Button
      variant="filled"
      disabled={changed.length === 0 || conflicts.length > 0 || !rollout.isValid}
      loading={saving.isPending}
      onClick={() => saving.mutate()}
    >
      {isProposal ? 'Propose' : 'Save'}
    </Button>
  );
  return (
    <Frame target={target} save={save}>
      <Failure error={saving.error} />
      <BlockingFindings error={saving.error} />
      {!mayWrite && (
        <Notice tone="bad">Your role no longer lets you save skills. Copy your text before you leave.</Notice>
      )}
      {saved && changed.length > 0 && (
        <Notice tone="warn">
          Version {saved.receipt.version} is saved. What you typed since is not saved yet.
        </Notice>
      )}
      <MergeNotices target={target} editing={editing} />
      {isProposal && (
        <Notice>
          This is a proposal. Agents get it once{' '}
          {standing?.owner ? `the team ${standing.owner.team}` : 'a reviewer of the org'} has approved it.
        </Notice>
      )}
      {standing?.fixedAt && (
        <Notice>
          You are editing the latest version. Your own agents stay at version {standing.fixedAt}, which is
          fixed for them.
        </Notice>
      )}
      <BaseNotices target={target} base={base} isProposal={isProposal} />
      {opened.scope === target.scope && <RolloutFields choice={rollout} byDefault="As the policy says" />}
      <FileEditor editing={editing} />
    </Frame>
  );
}

export function Component() {
  const { key = '' } = useParams();
  const [from] = useUrlState('from');
  const target: Target = {
    org: useOrg(),
    key,
    scope: useViewScope(),
    actor: useSession().actor,
    seesHistory: useCanAnywhere('history.read'),
    fromServed: from === 'served',
  };
  const queryKey = ['edit base', key, target.scope, target.fromServed];
  // Read once: from here on the editor keeps track of the version that it rests on.
  const opened = useQuery({
    queryKey,
    queryFn: ({ signal }) => readBase(target, { signal }),
    staleTime: 'static',
    gcTime: 0,
  });
  if (opened.data) return <Editor key={queryKey.join()} target={target} opened={opened.data} />;
  return (
    <Frame target={target}>
      <Loaded query={opened}>{() => null}</Loaded>
    </Frame>
  );
}

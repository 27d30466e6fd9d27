import { Group, Stack } from '@mantine/core';
import { Link } from 'react-router';
import type { RolloutReport, SkillVersion } from '#libs/shared/contracts';
import { useOrgIn } from '../../../api/org.js';
import { reviewPath } from '../../../api/paths.js';
import { useRead } from '../../../api/reads.js';
import { useMayActIn } from '../../../api/session.js';
import { FixedVersionTable } from '../../../selection/fixed-versions.js';
import { useSkillAddress } from '../../../skill/address.js';
import { CommitSummary } from '../../../skill/commit.js';
import { Decider } from '../../../skill/decider.js';
import { DiffView } from '../../../skill/diff-view.js';
import { Actor } from '../../../ui/actor.js';
import { DataTable } from '../../../ui/data-table.js';
import { Section } from '../../../ui/page.js';
import { Picker } from '../../../ui/picker.js';
import { Empty, Failure, Loaded } from '../../../ui/states.js';
import { Digest, Hint, RowLink, Time, Visible } from '../../../ui/text.js';
import { StatusTag, Tag } from '../../../ui/tones.js';
import { useUrlOption } from '../../../ui/url-state.js';
import { useRollout } from './rollout/use-rollout.js';
import { useFixedAt, useSeesHistory, useSkillPath, type Subject } from './use-skill.js';
import { VersionActions } from './version-actions.js';

function Comparison({ subject: { key, scope }, numbers }: { subject: Subject; numbers: string[] }) {
  const home = useOrgIn(scope);
  const [to = numbers[0], setTo] = useUrlOption('to', numbers);
  const earlier = numbers.find((number) => Number(number) < Number(to));
  const [from = earlier ?? to, setFrom] = useUrlOption('from', numbers);
  const diff = useRead(['version diff', key, scope, from, to], (_, options) =>
    home.skills.diff(key, { scope, from: Number(from), to: Number(to) }, options),
  );
  const data = numbers.map((value) => ({ value, label: `v${value}` }));
  const pickers = (
    <>
      <Picker aria-label="Compare from" data={data} value={from} onChange={setFrom} />
      <Hint>to</Hint>
      <Picker aria-label="Compare to" data={data} value={to} onChange={setTo} />
    </>
  );
  return (
    <Section title="Changes" actions={pickers}>
      <Loaded query={diff}>
        {({ files }) =>
          files.length > 0 ? <DiffView files={files} /> : <Empty title="These versions have the same files" />
        }
      </Loaded>
    </Section>
  );
}

function Holders({ subject }: { subject: Subject }) {
  const { rows, error } = useFixedAt(subject);
  if (rows.length === 0) return <Failure error={error} />;
  return (
    <Section title="Fixed versions" description="These teams and projects stay at one version.">
      <FixedVersionTable rows={rows} filter={{ key: subject.key }} />
    </Section>
  );
}

function VersionTag({
  of,
  rollout,
}: {
  of: Pick<SkillVersion, 'version' | 'status' | 'served'>;
  rollout: RolloutReport | null | undefined;
}) {
  const { version, status, served } = of;
  const isCandidate = rollout?.candidate.version === version;
  if (rollout?.status === 'running' && (isCandidate || rollout.stable.version === version))
    return (
      <Tag tone={isCandidate ? 'info' : 'good'}>
        served to {isCandidate ? rollout.percent : 100 - rollout.percent}%
      </Tag>
    );
  if (served) return <Tag tone="good">served</Tag>;
  if (isCandidate && status === 'superseded' && rollout.status === 'rolled_back')
    return <StatusTag status={rollout.status} />;
  return <StatusTag status={status} tone={status === 'approved' ? 'neutral' : undefined} />;
}

export function VersionsTab({ subject }: { subject: Subject }) {
  const { versions } = subject;
  const skillPath = useSkillPath();
  const seesReview = useMayActIn(subject.scope);
  const { asOf } = useSkillAddress();
  const seesHistory = useSeesHistory(subject) && !asOf;
  const { holdersAt } = useFixedAt(subject);
  const rollout = useRollout(subject).data;
  const readable = versions.filter(({ status }) => status !== 'purged').map(({ version }) => String(version));
  return (
    <Stack gap="xl">
      <DataTable
        label="Versions"
        rows={versions}
        keyOf={({ version }) => version}
        columns={{
          Version: ({ version, status, served, barred, decidedBy }) => (
            <Group gap="xs">
              <RowLink to={skillPath(subject, { version })}>v{version}</RowLink>
              <VersionTag of={{ version, status, served }} rollout={rollout} />
              {!served && holdersAt(version).length > 0 && <Tag tone="info">fixed</Tag>}
              {status === 'recalled' && !barred && <Tag>recall lifted</Tag>}
              {status !== 'recalled' && barred && <Tag tone="bad">files recalled</Tag>}
              {barred && seesHistory && (
                <Link to={skillPath(subject, { tab: 'usage', of: version })}>Who has it</Link>
              )}
              {seesReview && status !== 'purged' && (status === 'pending' || decidedBy) && (
                <Link to={reviewPath(subject, { version })}>Review</Link>
              )}
            </Group>
          ),
          Change: ({ operation, lastCommit }) =>
            lastCommit && operation !== 'rollback' ? <CommitSummary commit={lastCommit} /> : operation,
          Audit: ({ verdict }) => (verdict === 'pass' ? verdict : <StatusTag status={verdict} />),
          Digest: ({ digest }) => <Digest digest={digest} />,
          Submitted: ({ submittedBy, submittedAt }) => (
            <>
              <Actor id={submittedBy} />, <Time at={submittedAt} />
            </>
          ),
          'Decided by':
            versions.some(({ decidedBy }) => decidedBy) && ((version) => <Decider of={version} />),
          Reason:
            versions.some(({ reason }) => reason) && (({ reason }) => reason && <Visible text={reason} />),
        }}
        actions={(version) => <VersionActions subject={subject} of={version} />}
      />
      <Holders subject={subject} />
      {readable.length > 1 && <Comparison subject={subject} numbers={readable} />}
    </Stack>
  );
}

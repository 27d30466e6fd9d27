import { useEffect } from 'react';
import { Navigate, useParams } from 'react-router';
import { useScope } from '../../api/org.js';
import { reviewPath } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { useSession } from '../../api/session.js';
import { Page } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { useUrlState } from '../../ui/url-state.js';
import { readCase, readVersions, versionToReview, type Address } from './review-case.js';
import { BACK_TO_QUEUE, ReviewDesk } from './review-desk.js';

const WATCH_MS = 5000;

function useAddress(): Address {
  const { key = '' } = useParams();
  const session = useSession();
  const { project = session.project, profile = session.profile } = useScope();
  return { key, scope: profile ? `profile:${profile}` : project ? `project:${project}` : 'global' };
}

function ChooseVersion({ address }: { address: Address }) {
  const query = useRead(['version to review', address.key], (org, options) =>
    versionToReview(org.skills, address, options),
  );
  return (
    <Page title={address.key} back={BACK_TO_QUEUE}>
      <Loaded query={{ ...query, data: query.isFetching ? undefined : query.data }}>
        {(version) => <Navigate to={reviewPath(address, { version })} replace />}
      </Loaded>
    </Page>
  );
}

function PinnedVersion({ address, number }: { address: Address; number: number }) {
  const { key } = address;
  const query = useRead(['review', key, number], (org, options) =>
    readCase(org.skills, address, number, options),
  );
  // Only the list of versions is polled, as a diff is costly to make.
  const { data: versions } = useRead(
    ['review versions', key],
    (org, options) => readVersions(org.skills, key, options),
    { refetchInterval: WATCH_MS },
  );
  const { data, error, refetch } = query;
  useEffect(() => void refetch({ cancelRefetch: false }), [versions, refetch]);

  if (!data) {
    return (
      <Page title={key} back={BACK_TO_QUEUE}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  }
  const readAgain = async () => (await refetch({ throwOnError: true })).data ?? data;
  return <ReviewDesk latest={data} error={error} readAgain={readAgain} />;
}

/** The URL names the version, and a version's bytes never change: only the reviewer moves to another. */
export function Component() {
  const address = useAddress();
  const [version] = useUrlState('version');
  if (!/^[1-9]\d*$/.test(version)) return <ChooseVersion address={address} />;
  return (
    <PinnedVersion
      key={`${address.scope} ${address.key} ${version}`}
      address={address}
      number={Number(version)}
    />
  );
}

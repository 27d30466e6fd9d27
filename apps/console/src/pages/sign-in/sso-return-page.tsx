import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useLocation, useParams } from 'react-router';
import { clientFor } from '../../api/session.js';
import { Failure } from '../../ui/states.js';
import { Arrival } from './arrival.js';
import { CONSENT_PATH, heldRequest } from './consent-request.js';

/** The provider remembers the account that was refused, and would send it straight back. */
function OtherAccount({ org }: { org: string }) {
  const start = useMutation({
    mutationFn: () =>
      clientFor().signIn.startSso(org, heldRequest() ? CONSENT_PATH : undefined, { otherAccount: true }),
    onSuccess: ({ url }) => location.assign(url),
  });
  return (
    <>
      <Failure error={start.error} />
      <Button variant="filled" size="sm" loading={start.isPending} onClick={() => start.mutate()}>
        Try another account
      </Button>
    </>
  );
}

export function Component() {
  const { org = '' } = useParams();
  const { search } = useLocation();
  return (
    <Arrival
      exchange={() => clientFor().signIn.finishSso(org, search || '?')}
      afterFailure={<OtherAccount org={org} />}
    />
  );
}

import { useLocation, useParams } from 'react-router';
import { clientFor } from '../../api/session.js';
import { Arrival } from './arrival.js';

export function Component() {
  const { org = '' } = useParams();
  const { search } = useLocation();
  return <Arrival exchange={() => clientFor().signIn.finishSso(org, search || '?')} />;
}

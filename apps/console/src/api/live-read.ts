import { useState } from 'react';
import { useRead } from './reads.js';

const BUSY_MS = 1500;
const IDLE_MS = 15_000;

/** A read that follows its subject closely while `isBusy`, and otherwise looks now and then. */
export function useLiveRead<Result>(
  key: readonly unknown[],
  read: Parameters<typeof useRead<Result>>[1],
  isBusy: (result: Result) => boolean,
  busyMs: (result: Result) => number = () => BUSY_MS,
) {
  const [refetchInterval, setRefetchInterval] = useState(IDLE_MS);
  const query = useRead(key, read, { refetchInterval });
  const wanted =
    !query.error && query.data !== undefined && isBusy(query.data) ? busyMs(query.data) : IDLE_MS;
  if (wanted !== refetchInterval) setRefetchInterval(wanted);
  return query;
}

import { useState } from 'react';
import { useRead } from './reads.js';

const BUSY_MS = 1500;
const IDLE_MS = 15_000;

/** A read that follows its subject closely while `isBusy`, and otherwise looks now and then. */
export function useLiveRead<Result>(
  key: readonly unknown[],
  read: Parameters<typeof useRead<Result>>[1],
  isBusy: (result: Result) => boolean,
) {
  const [wasBusy, setWasBusy] = useState(false);
  const query = useRead(key, read, { refetchInterval: wasBusy ? BUSY_MS : IDLE_MS });
  const busy = !query.error && query.data !== undefined && isBusy(query.data);
  if (busy !== wasBusy) setWasBusy(busy);
  return query;
}

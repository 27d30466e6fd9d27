import { keepPreviousData, useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { allPages, etagOf, type CallOptions, type OrgClient } from '#libs/shared/client';
import type { Page, PageQuery } from '#libs/shared/contracts';
import { untilArrival } from './leaving.js';
import { useOrg, useScope } from './org.js';

export interface ReadOptions {
  refetchOnMount?: 'always';
  enabled?: boolean;
  refetchInterval?: number | false;
  /** Show the last response while another key loads, as a list does while its filter is typed. */
  keepPrevious?: boolean;
}

export const PAGE_SIZE = 50;

/** How an infinite query follows the API's cursors. */
export const BY_CURSOR = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: ({ nextCursor }: { nextCursor: string | null }) => nextCursor ?? undefined,
};

/** A response with its ETag, which binds a write to what was read. The query cache would lose it otherwise. */
export type Tagged<Result> = Result & { etag: string | undefined };

export const withEtag = <Result extends object>(result: Result): Tagged<Result> => ({
  ...result,
  etag: etagOf(result),
});

/** `key` must name everything that `read` depends on, but for the scope. */
export function useRead<Result>(
  key: readonly unknown[],
  read: (org: OrgClient, options: CallOptions) => Promise<Result>,
  { keepPrevious, ...options }: ReadOptions = {},
): UseQueryResult<Result> {
  const org = useOrg();
  return useQuery({
    ...options,
    queryKey: ['read', ...key, useScope()],
    queryFn: ({ signal }) => read(org, { signal }).finally(untilArrival),
    ...(keepPrevious && { placeholderData: keepPreviousData }),
  });
}

/** A list that grows a page at a time. Its `data` is the items so far; `LoadedPages` asks for the next. */
export function usePages<Item>(
  key: readonly unknown[],
  read: (org: OrgClient, page: PageQuery, options: CallOptions) => Promise<Page<Item>>,
  { keepPrevious, ...options }: ReadOptions = {},
) {
  const org = useOrg();
  return useInfiniteQuery({
    ...options,
    queryKey: ['pages', ...key, useScope()],
    queryFn: ({ pageParam, signal }) =>
      read(org, { limit: PAGE_SIZE, cursor: pageParam }, { signal }).finally(untilArrival),
    ...BY_CURSOR,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    ...(keepPrevious && { placeholderData: keepPreviousData }),
  });
}

export const useProfileIds = (reading?: ReadOptions) =>
  useRead(
    ['profile ids'],
    async (org, options) =>
      (await allPages((page) => org.listProfiles(page, options))).items.map(({ id }) => id),
    reading,
  );

export const useMembers = (reading?: ReadOptions) =>
  useRead(['members'], (org, options) => allPages((page) => org.members.list(page, options)), reading);

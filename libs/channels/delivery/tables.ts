import type { Owned } from '#libs/infra/platform';

export type Tables = Owned<'git_commits' | 'git_pages'>;

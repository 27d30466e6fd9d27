import { Injectable } from '@nestjs/common';
import { ExtensionPoint } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';

export interface SearchBooster {
  /** How sure it is, from 0 to 1, that each of these keys is what the caller means. It never fails. */
  boostsOf(caller: Caller, query: string): Promise<ReadonlyMap<string, number>>;
}

/** Features that know more of a request than the skills' own text tells. */
@Injectable()
export class SearchBoosters extends ExtensionPoint<SearchBooster> {}

export interface SearchObserver {
  /** The response waits for it, so it must neither fail nor wait for a write. */
  observe(caller: Caller, query: string, inVain: boolean): Promise<void>;
}

/** Told of each search that someone meant: not of a further page, a listing, or a word that is being typed. */
@Injectable()
export class SearchObservers extends ExtensionPoint<SearchObserver> {}

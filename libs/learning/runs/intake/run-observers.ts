import { Injectable } from '@nestjs/common';
import { ExtensionPoint } from '#libs/infra/platform';
import type { Caller, View } from '#libs/tenancy/orgs';
import type { Used } from './used-versions.js';

/** What only its report tells of a run. */
export interface ArrivingRun {
  id: string;
  /** Epoch milliseconds. */
  startedAt: number;
  finishedAt: number;
  /** Undefined where people cannot be told apart. */
  subject: string | undefined;
  view: View;
  /** It may be private or hold a secret, so keep none of it. */
  prompt: string | undefined;
  used: Used[];
}

export interface RunObserver {
  /**
   * Called before the runs are stored, so that a crash loses nothing. Some may be repeats, and storing may yet fail.
   * A new run is stored as having arrived at `now` or later.
   */
  observe(caller: Caller, runs: ArrivingRun[], now: number): Promise<void>;
}

@Injectable()
export class RunObservers extends ExtensionPoint<RunObserver> {}

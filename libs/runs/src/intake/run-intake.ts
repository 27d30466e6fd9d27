import { Injectable } from '@nestjs/common';
import type { Run, RunsReceipt } from '#libs/contracts';
import type { Caller } from '#libs/orgs';

@Injectable()
export class RunIntake {
  report(_caller: Caller, _runs: Run[]): Promise<RunsReceipt> {
    throw new Error('Being written.');
  }
}

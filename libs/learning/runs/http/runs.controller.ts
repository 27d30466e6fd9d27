import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  MAX_RUNS_BYTES,
  type Receipt,
  type RevisionsReceipt,
  type Run,
  type RunsReceipt,
} from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { RunOutcomesRequest, RunsRequest } from './requests.js';
import { RunIntake } from '../intake/run-intake.js';
import { RunReviser } from '../intake/run-reviser.js';

const isEmpty = (run: Run) => Object.values(run).every((value) => value === undefined);

function runsIn({ runs, ...run }: Run & { runs?: Run[] }): Run[] {
  if (runs && !isEmpty(run))
    throw new Refusal(
      'invalid_request',
      'Send one run, or "runs" alone. Move the other fields into each run.',
    );
  if ((runs ?? [run]).some(isEmpty))
    throw new Refusal('invalid_request', 'A run is empty. Give at least its prompt and its outcome.');
  return runs ?? [run];
}

@ApiTags('Runs')
@Controller('v1/orgs/:org/runs')
export class RunsController {
  constructor(
    private readonly intake: RunIntake,
    private readonly reviser: RunReviser,
  ) {}

  @Post()
  @Endpoint({
    name: 'runs.send',
    summary: 'Report finished runs',
    description: 'It responds once they are durable. One faulty run refuses the whole request.',
    needs: 'run.report',
    scoped: true,
    maxJsonBytes: MAX_RUNS_BYTES,
    status: 202,
  })
  report(@Acting() caller: Caller, @Body() { sentAt, ...body }: RunsRequest): Promise<RunsReceipt> {
    return this.intake.accept(caller, runsIn(body), sentAt);
  }

  @Post('outcomes')
  @Endpoint({
    name: 'runs.revise',
    summary: 'Revise the outcomes of runs that the caller has reported',
    description: 'Each run still counts once. An outcome for a run that has not arrived is not kept.',
    needs: 'run.report',
    scoped: true,
  })
  revise(@Acting() caller: Caller, @Body() body: RunOutcomesRequest): Promise<RevisionsReceipt> {
    return this.reviser.accept(caller, body);
  }

  @Post('running')
  @Endpoint({
    name: 'runs.noteRunning',
    summary: 'Tell what unfinished runs have loaded',
    description:
      'A load of recalled files raises its alert. No run is stored: report each when it has ended.',
    needs: 'run.report',
    scoped: true,
    status: 202,
  })
  noteRunning(@Acting() caller: Caller, @Body() { sentAt, ...body }: RunsRequest): Promise<Receipt> {
    return this.intake.noteRunning(caller, runsIn(body), sentAt);
  }
}

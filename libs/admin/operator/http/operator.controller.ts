import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { OperatorStatus } from '#libs/shared/contracts';
import { Endpoint, Queues } from '#libs/infra/platform';
import { LocalModel } from '#libs/infra/embedding';
import { Projections } from '#libs/infra/event-store';

const STALLED_SECONDS = 60;

@ApiTags('Orgs')
@Controller('v1/operator')
export class OperatorController {
  constructor(
    private readonly queues: Queues,
    private readonly projections: Projections,
    private readonly model: LocalModel,
  ) {}

  @Get('status')
  @Endpoint({
    name: 'operator.status',
    summary: 'Tell the depth of each queue, and which read models lag or are parked in any org',
    needs: 'operator',
  })
  async status(): Promise<OperatorStatus> {
    const [queues, waits, projections] = await Promise.all([
      this.queues.depths(),
      this.queues.waits(),
      this.projections.backlog(),
    ]);
    const stalledQueues = waits.filter(({ seconds }) => seconds >= STALLED_SECONDS);
    return { queues, stalledQueues, projections, embeddingModel: this.model.status };
  }
}

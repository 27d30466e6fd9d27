import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Health } from '#libs/contracts';
import { Database, Endpoint } from '#libs/platform';

@ApiTags('Health')
@Controller()
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('healthz')
  @Endpoint({ summary: 'Tell that the process is alive', needs: 'public', answers: { 200: 'Health' } })
  alive(): Health {
    return { status: 'ok' };
  }

  /** Redis is left out: requests are served without it. */
  @Get('readyz')
  @Endpoint({ summary: 'Tell that requests can be served', needs: 'public', answers: { 200: 'Health' } })
  async ready(): Promise<Health> {
    await this.database.call({ name: 'ready', text: 'SELECT' }, []);
    return { status: 'ok' };
  }
}

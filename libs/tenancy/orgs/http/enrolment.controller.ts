import { Body, Controller, Delete, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { EnrolledDevice, Receipt } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import type { Caller } from '../caller.js';
import { DeviceCommands } from '../device-commands.js';
import { Acting } from './acting.js';
import { EnrolmentRequest } from './requests.js';

@ApiTags('Devices')
@Controller('v1/orgs/:org/devices')
export class EnrolmentController {
  constructor(private readonly commands: DeviceCommands) {}

  @Post()
  @Endpoint({
    name: 'devices.enrol',
    summary: "Get a credential for one of the caller's machines",
    description: "It acts as the caller, with no more than an agent's rights, and ends when the caller does.",
    needs: 'skill.use',
    scoped: true,
    status: 201,
    refuses: ['conflict'],
  })
  enrol(@Acting() caller: Caller, @Body() { name }: EnrolmentRequest): Promise<EnrolledDevice> {
    return this.commands.enrol(caller, name);
  }

  @Delete(':id')
  @Endpoint({
    name: 'devices.revoke',
    summary: "End a device's credential, on every node at once",
    description: 'A device revokes itself, a person any of their devices, and an owner any device.',
    lane: 'safety',
    needs: 'key',
    scoped: true,
  })
  revoke(@Acting() caller: Caller, @Param('id') id: string): Promise<Receipt> {
    return this.commands.revoke(caller, id);
  }
}

import type { FastifyRequest } from 'fastify';
import { Extends, type Access } from '#libs/infra/platform';
import { ACCESS_ENDED } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { AuthGuard, AuthSchemes, callerOf, Devices, type Caller } from '#libs/tenancy/orgs';

export const DEVICE_SCHEME = 'device';

/** Admits only the device that the path names, even if its access has ended. Its caller then has no key. */
@Extends(AuthSchemes)
export class DeviceGuard {
  readonly scheme = DEVICE_SCHEME;

  constructor(
    private readonly guard: AuthGuard,
    private readonly devices: Devices,
  ) {}

  async admit(request: FastifyRequest, access: Access): Promise<Caller> {
    const { org, id } = request.params as { org: string; id: string };
    const caller = await this.guard.admit(request, access).catch(async (error: unknown) => {
      if (!(error instanceof Refusal) || error.details.reason !== ACCESS_ENDED) throw error;
      const token = request.headers.authorization?.split(' ').at(-1) ?? '';
      const { head, device } = await this.devices.ofToken(token);
      if (![head.slug, head.orgId].includes(org.toLowerCase())) throw error;
      return { ...callerOf(request, access, head, null), actor: device.person.id, deviceId: device.id };
    });
    if (caller?.deviceId === id) return caller;
    throw new Refusal(
      'forbidden',
      "Only a device reports, and only for itself. Use that device's own token.",
    );
  }
}

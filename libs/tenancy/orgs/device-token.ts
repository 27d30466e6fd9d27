import { randomBytes } from 'node:crypto';
import { DEVICE_TOKEN_PREFIX } from '#libs/shared/contracts';
import { UUID } from './names.js';

/** It names its org and its device, so finding it needs no look across orgs. */
export const newDeviceToken = (orgId: string, deviceId: string): string =>
  `${DEVICE_TOKEN_PREFIX}${orgId}_${deviceId}_${randomBytes(32).toString('hex')}`;

export const isDeviceToken = (token: string): boolean => token.startsWith(DEVICE_TOKEN_PREFIX);

export function idsInDeviceToken(token: string): { orgId: string; deviceId: string } | undefined {
  const [, orgId = '', deviceId = ''] = token.split('_', 3);
  return isDeviceToken(token) && UUID.test(orgId) ? { orgId, deviceId } : undefined;
}

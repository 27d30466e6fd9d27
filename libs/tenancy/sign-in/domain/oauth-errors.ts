import { ERROR_STATUS } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';

/** A refusal that OAuth's endpoints send under one of the protocol's own codes, such as `invalid_grant`. */
export const oauthRefusal = (oauthError: string, message: string): Refusal =>
  new Refusal('invalid_request', message, { oauthError });

/** A client drops its tokens on `invalid_grant`, so a failure that may pass never gets that code. */
export function oauthErrorOf({ code, details }: Refusal): string {
  if (typeof details.oauthError === 'string') return details.oauthError;
  if (code === 'internal_error') return 'server_error';
  return ERROR_STATUS[code] === 429 || ERROR_STATUS[code] > 500
    ? 'temporarily_unavailable'
    : 'invalid_request';
}

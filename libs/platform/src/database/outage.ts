const NETWORK_CODES = new Set([
  'ECONNREFUSED',
  'ECONNRESET',
  'EPIPE',
  'ETIMEDOUT',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EHOSTUNREACH',
]);
/** SQLSTATE classes: connection, rolled-back transaction, resources, operator intervention. */
const PASSING_SQL_STATE = /^(08|40|53|57)\w{3}$|^25P03$/;
/** The driver gives these no code. */
const DRIVER_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying|Client has encountered a connection error|Cannot use a pool after)/;

/** Whether the database is out of reach or overloaded, so that the same request may succeed later. */
export function isOutage(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const { code = '', message = '' } = error as { code?: string; message?: string };
  return NETWORK_CODES.has(code) || PASSING_SQL_STATE.test(code) || DRIVER_MESSAGE.test(message);
}

import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

type Fields = Record<string, string | number | boolean | undefined>;

/** A driver's error carries its query's values and its URL's password. Only these members are safe. */
function describe(error: unknown): Fields {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, code: (error as { code?: string }).code, stack: error.stack };
}

/** JSON lines on standard error. */
export class Log {
  private readonly logger: Logger;

  constructor(level: string) {
    this.logger = pino(
      { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
      destination({ fd: 2, sync: true }),
    );
  }

  warn(message: string, error: unknown, fields: Fields = {}): void {
    this.logger.warn({ ...fields, error: { ...describe(error), stack: undefined } }, message);
  }

  error(message: string, error: unknown, fields: Fields = {}): void {
    this.logger.error({ ...fields, error: describe(error) }, message);
  }
}

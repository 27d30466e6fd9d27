import { STAGED_FLAGS, type FlagState, type Flags } from '#libs/contracts';
import { dataDirOf, DEFAULT_HOST, DEFAULT_PORT } from '#libs/local';
import { DEFAULT_BUNDLE_LIMITS, type BundleLimits } from '#libs/skill-format';

/** A start-up failure that the operator can mend. Its message is the whole story, so no stack is shown. */
export class SetupError extends Error {}

const FLAG_WORDS = new Map<string, FlagState>([
  ['default-on', 'default-on'],
  ['on', 'default-on'],
  ['opt-in', 'opt-in'],
  ['off', 'off'],
]);
const BOOLEAN_WORDS = new Map([
  ...['true', 'on', 'default-on', '1'].map((word) => [word, true] as const),
  ...['false', 'off', '0'].map((word) => [word, false] as const),
]);
const LOG_LEVELS = new Map(['debug', 'info', 'warn', 'error', 'silent'].map((level) => [level, level]));
const MIN_SECRET_LENGTH = 16;
const MAKE_A_SECRET = `node -e "console.log(require('crypto').randomBytes(32).toString('hex'))"`;

class Environment {
  constructor(private readonly values: NodeJS.ProcessEnv) {}

  text(name: string): string | undefined {
    return this.values[name]?.trim() || undefined;
  }

  integer(name: string, min: number, max: number): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new SetupError(`${name} must be a whole number from ${min} to ${max}, not "${text}".`);
  }

  choice<Value>(name: string, words: Map<string, Value>): Value | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = words.get(text.toLowerCase());
    if (value !== undefined) return value;
    throw new SetupError(`${name} must be one of ${[...words.keys()].join(', ')}, not "${text}".`);
  }

  /** The message leaves the value out, as it may hold a password. */
  url(name: string, schemes: string[]): string | undefined {
    const text = this.text(name);
    if (text === undefined || schemes.some((scheme) => text.startsWith(`${scheme}://`))) return text;
    throw new SetupError(`${name} must be a URL that starts with ${schemes.join(':// or ')}://.`);
  }

  hostsWithPorts(name: string): Set<string> {
    const pairs =
      this.text(name)
        ?.toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean) ?? [];
    const wrong = pairs.find((pair) => !/^([\w.-]+|\[[0-9a-f:]+\]):\d{1,5}$/.test(pair));
    if (wrong)
      throw new SetupError(`${name} must list host:port pairs, such as git.example.com:443, not "${wrong}".`);
    return new Set(pairs);
  }

  flags(): Partial<Flags> {
    const flags: Partial<Flags> = {};
    for (const name of STAGED_FLAGS) {
      const state = this.flag(name, FLAG_WORDS);
      if (state) flags[name] = state;
    }
    const skillsEnabled = this.flag('ENABLE_SKILLS', BOOLEAN_WORDS);
    return skillsEnabled === undefined ? flags : { ...flags, ENABLE_SKILLS: skillsEnabled };
  }

  private flag<Value>(flag: string, words: Map<string, Value>): Value | undefined {
    const name = `FEATURE_${flag.toUpperCase()}`;
    return this.choice(`SKILLHIVE_${name}`, words) ?? this.choice(`LEMON_${name}`, words);
  }
}

export class Config {
  readonly host: string;
  readonly port: number;
  readonly publicUrl: string | undefined;
  /** Unset: the embedded database. */
  readonly databaseUrl: string | undefined;
  readonly poolSize: number;
  /** Unset: the queues run in the database. */
  readonly redisUrl: string | undefined;
  readonly dataDir: string;
  readonly adminToken: string | undefined;
  readonly secretKey: string | undefined;
  readonly logLevel: string;
  readonly bundleLimits: BundleLimits;
  /** `host:port` pairs that may be fetched though they are not public. */
  readonly fetchAllow: ReadonlySet<string>;
  readonly maxSourceBytes: number;
  readonly fetchStallMs: number;
  readonly modelTimeoutMs: number;
  readonly auditTimeoutMs: number;
  readonly flagOverrides: Partial<Flags>;

  constructor(values: NodeJS.ProcessEnv) {
    const env = new Environment(values);
    this.host = env.text('SKILLHIVE_HOST') ?? DEFAULT_HOST;
    this.port = env.integer('SKILLHIVE_PORT', 0, 65_535) ?? DEFAULT_PORT;
    this.publicUrl = env.url('SKILLHIVE_PUBLIC_URL', ['http', 'https'])?.replace(/\/$/, '');
    this.databaseUrl = env.url('SKILLHIVE_DATABASE_URL', ['postgres', 'postgresql']);
    this.poolSize = env.integer('SKILLHIVE_DATABASE_POOL', 2, 500) ?? 10;
    this.redisUrl = env.url('SKILLHIVE_REDIS_URL', ['redis', 'rediss']);
    this.dataDir = dataDirOf(values);
    this.adminToken = env.text('SKILLHIVE_ADMIN_TOKEN');
    this.secretKey = env.text('SKILLHIVE_SECRET_KEY');
    this.logLevel = env.choice('SKILLHIVE_LOG_LEVEL', LOG_LEVELS) ?? 'info';
    this.bundleLimits = {
      maxFiles: env.integer('SKILLHIVE_MAX_SKILL_FILES', 1, 10_000) ?? DEFAULT_BUNDLE_LIMITS.maxFiles,
      maxBytes: env.integer('SKILLHIVE_MAX_SKILL_BYTES', 1, 128 << 20) ?? DEFAULT_BUNDLE_LIMITS.maxBytes,
    };
    this.fetchAllow = env.hostsWithPorts('SKILLHIVE_FETCH_ALLOW');
    this.maxSourceBytes = env.integer('SKILLHIVE_MAX_SOURCE_BYTES', 1024, 1 << 30) ?? 128 << 20;
    this.fetchStallMs = env.integer('SKILLHIVE_FETCH_STALL_MS', 100, 600_000) ?? 15_000;
    this.modelTimeoutMs = env.integer('SKILLHIVE_MODEL_TIMEOUT_MS', 100, 600_000) ?? 30_000;
    this.auditTimeoutMs = env.integer('SKILLHIVE_AUDIT_TIMEOUT_MS', 1, 600_000) ?? 60_000;
    this.flagOverrides = env.flags();

    if (this.databaseUrl && !this.secretKey) {
      throw new SetupError(
        `SKILLHIVE_SECRET_KEY is required with SKILLHIVE_DATABASE_URL, the same on every node. Make one with:\n  ${MAKE_A_SECRET}`,
      );
    }
    if (this.secretKey && this.secretKey.length < MIN_SECRET_LENGTH) {
      throw new SetupError(
        `SKILLHIVE_SECRET_KEY must have at least ${MIN_SECRET_LENGTH} characters. Make one with:\n  ${MAKE_A_SECRET}`,
      );
    }
  }
}

import { resolve } from 'node:path';
import {
  MAX_LIMIT,
  STAGED_FLAGS,
  type FlagState,
  type Flags,
  type LimitValues,
} from '#libs/shared/contracts';
import { dataDirOf, DEFAULT_HOST, DEFAULT_PORT } from '#libs/shared/local';
import { Proxies } from '#libs/shared/proxy';
import { DEFAULT_BUNDLE_LIMITS, type BundleLimits } from '#libs/formats/skill-format';
import { Environment } from './environment.js';

/** A start-up failure that the operator can fix. Its message is the whole story, so no stack is shown. */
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

function flagsIn(env: Environment): Partial<Flags> {
  const flag = <Value>(flag: string, words: Map<string, Value>) => {
    const name = `FEATURE_${flag.toUpperCase()}`;
    return env.choice(`SKILLHIVE_${name}`, words) ?? env.choice(`LEMON_${name}`, words);
  };
  const flags: Partial<Flags> = {};
  for (const name of STAGED_FLAGS) {
    const state = flag(name, FLAG_WORDS);
    if (state) flags[name] = state;
  }
  const skillsEnabled = flag('ENABLE_SKILLS', BOOLEAN_WORDS);
  return skillsEnabled === undefined ? flags : { ...flags, ENABLE_SKILLS: skillsEnabled };
}

function embeddingModelIn(env: Environment): string | undefined {
  const text = env.text('SKILLHIVE_EMBEDDING_MODEL');
  if (text === undefined) return undefined;
  const isOn = BOOLEAN_WORDS.get(text.toLowerCase());
  if (isOn === undefined) return resolve(text);
  return isOn ? undefined : 'off';
}

/** Other programs read this variable too, so a value that is of no use here stops nothing. */
function modelHubIn(env: Environment): string {
  const text = env.text('HF_ENDPOINT') ?? 'https://huggingface.co';
  return text.replace(/\/+$/, '');
}

function limitsIn(env: Environment): LimitValues {
  const limit = (name: string) => env.integer(name, 0, MAX_LIMIT);
  return {
    requestsPerSecond: limit('SKILLHIVE_RATE_LIMIT') ?? 2000,
    skills: limit('SKILLHIVE_QUOTA_SKILLS') ?? 0,
    storedBytes: limit('SKILLHIVE_QUOTA_STORED_BYTES') ?? 0,
    eventsPerDay: limit('SKILLHIVE_QUOTA_EVENTS_PER_DAY') ?? 0,
    runsPerDay: limit('SKILLHIVE_QUOTA_RUNS_PER_DAY') ?? 0,
  };
}

/** Throws a `SetupError` that lists every fault, one on a line. */
export class Config {
  readonly host: string;
  readonly port: number;
  /** Where a worker serves probes and scrapes. Unset: nowhere. */
  readonly workerPort: number | undefined;
  /** How long a stopping node goes on serving while it says that it is not ready. */
  readonly stopDelayMs: number;
  /** How long requests and jobs then get to finish. */
  readonly stopTimeoutMs: number;
  readonly publicUrl: string | undefined;
  /** Unset: the embedded database. */
  readonly databaseUrl: string | undefined;
  readonly poolSize: number;
  /** Unset: the queues run in the database. */
  readonly redisUrl: string | undefined;
  readonly dataDir: string;
  readonly adminToken: string | undefined;
  readonly secretKey: string | undefined;
  /** Keys that open and verify, but never seal or sign. */
  readonly previousSecretKeys: string[];
  readonly logLevel: string;
  readonly bundleLimits: BundleLimits;
  /** `host:port` pairs that may be fetched though they are not public. */
  readonly fetchAllow: ReadonlySet<string>;
  /** For outbound requests. */
  readonly proxies: Proxies;
  readonly maxSourceBytes: number;
  readonly maxRestoreBytes: number;
  readonly fetchStallMs: number;
  readonly modelTimeoutMs: number;
  readonly auditTimeoutMs: number;
  /** `off`, or the folder that has the embedding model. Unset: it is fetched from `modelHub`. */
  readonly embeddingModel: string | undefined;
  readonly modelHub: string;
  /** For every org that has no override. */
  readonly limits: LimitValues;
  /** The addresses and ranges whose `X-Forwarded-For` is believed. */
  readonly trustedProxies: string[];
  readonly flagOverrides: Partial<Flags>;
  /** What is probably a mistake, but stops nothing. */
  readonly warnings: string[];

  constructor(values: NodeJS.ProcessEnv) {
    const env = new Environment(values);
    this.host = env.text('SKILLHIVE_HOST') ?? DEFAULT_HOST;
    this.port = env.port('SKILLHIVE_PORT') ?? DEFAULT_PORT;
    this.workerPort = env.port('SKILLHIVE_WORKER_PORT');
    this.stopDelayMs = env.integer('SKILLHIVE_STOP_DELAY_MS', 0, 300_000) ?? 0;
    this.stopTimeoutMs = env.integer('SKILLHIVE_STOP_TIMEOUT_MS', 0, 600_000) ?? 15_000;
    this.publicUrl = env.publicUrl('SKILLHIVE_PUBLIC_URL');
    this.databaseUrl = env.secretUrl('SKILLHIVE_DATABASE_URL', ['postgres', 'postgresql']);
    this.poolSize = env.integer('SKILLHIVE_DATABASE_POOL', 2, 500) ?? 10;
    this.redisUrl = env.secretUrl('SKILLHIVE_REDIS_URL', ['redis', 'rediss']);
    this.dataDir = dataDirOf(values);
    this.adminToken = env.secret('SKILLHIVE_ADMIN_TOKEN');
    this.secretKey = env.secret('SKILLHIVE_SECRET_KEY');
    this.previousSecretKeys = env.secrets('SKILLHIVE_PREVIOUS_SECRET_KEYS');
    this.logLevel = env.choice('SKILLHIVE_LOG_LEVEL', LOG_LEVELS) ?? 'info';
    this.bundleLimits = {
      maxFiles: env.integer('SKILLHIVE_MAX_SKILL_FILES', 1, 10_000) ?? DEFAULT_BUNDLE_LIMITS.maxFiles,
      maxBytes: env.integer('SKILLHIVE_MAX_SKILL_BYTES', 1, 128 << 20) ?? DEFAULT_BUNDLE_LIMITS.maxBytes,
    };
    this.fetchAllow = env.hostsWithPorts('SKILLHIVE_FETCH_ALLOW');
    this.proxies = new Proxies(values);
    this.maxSourceBytes = env.integer('SKILLHIVE_MAX_SOURCE_BYTES', 1024, 1 << 30) ?? 128 << 20;
    this.maxRestoreBytes = env.integer('SKILLHIVE_MAX_RESTORE_BYTES', 1024, 2 ** 50) ?? 2 ** 36;
    this.fetchStallMs = env.integer('SKILLHIVE_FETCH_STALL_MS', 100, 600_000) ?? 15_000;
    this.modelTimeoutMs = env.integer('SKILLHIVE_MODEL_TIMEOUT_MS', 100, 600_000) ?? 300_000;
    this.auditTimeoutMs = env.integer('SKILLHIVE_AUDIT_TIMEOUT_MS', 1, 600_000) ?? 60_000;
    this.embeddingModel = embeddingModelIn(env);
    this.modelHub = modelHubIn(env);
    this.limits = limitsIn(env);
    this.trustedProxies = env.networks('SKILLHIVE_TRUSTED_PROXIES');
    this.flagOverrides = flagsIn(env);

    this.checkSecrets(env);
    this.warnings = [...env.warnings, ...env.unknownNames()];
    if (env.faults.length > 0) throw new SetupError(env.faults.join('\n'));
  }

  private checkSecrets({ faults, warnings }: Environment): void {
    const isShort = (secret: string | undefined) => !!secret && secret.length < MIN_SECRET_LENGTH;
    const fix = `Make one with: ${MAKE_A_SECRET}`;
    if (this.databaseUrl && !this.secretKey)
      faults.push(
        `SKILLHIVE_SECRET_KEY is required with SKILLHIVE_DATABASE_URL, the same on every node. ${fix}`,
      );
    if (isShort(this.secretKey))
      faults.push(`SKILLHIVE_SECRET_KEY must have at least ${MIN_SECRET_LENGTH} characters. ${fix}`);
    if (this.previousSecretKeys.some(isShort)) {
      faults.push(
        `SKILLHIVE_PREVIOUS_SECRET_KEYS must list keys of at least ${MIN_SECRET_LENGTH} characters, with commas between them, or as a JSON array.`,
      );
    }
    if (isShort(this.adminToken))
      warnings.push(
        `SKILLHIVE_ADMIN_TOKEN has under ${MIN_SECRET_LENGTH} characters, so it can be guessed. ${fix}`,
      );
  }
}

import { describeEmbeddingModel } from '#libs/shared/contracts';
import { checkOf, type Check } from '#libs/shared/local';
import { inspectModel } from '#libs/infra/embedding';
import { Config, SetupError } from '#libs/infra/platform';
import { checkPostgres } from './postgres.js';
import { checkRedis } from './redis.js';

const configuration = checkOf('configuration');

/** A message's first sentence is the fault, and the rest its fix. */
function parted(message: string): [detail: string, fix: string] {
  const [detail = '', ...fix] = message.split(/(?<=\.) (?=[A-Z])/);
  return [detail, fix.join(' ') || 'Change or unset it.'];
}

function configChecks({ warnings, databaseUrl, redisUrl, adminToken }: Config): Check[] {
  const checks = warnings.map((warning) => configuration.warn(...parted(warning)));
  if (databaseUrl && !adminToken) {
    const detail = 'SKILLHIVE_ADMIN_TOKEN is not set, so no org can be made and no metrics read.';
    checks.push(configuration.warn(detail, 'Set it to a long random text.'));
  }
  const stores = `${databaseUrl ? 'Postgres' : 'The embedded database'}, with the queues in ${redisUrl ? 'Redis' : 'it'}.`;
  return checks.length > 0 ? checks : [configuration.ok(stores)];
}

async function checkModel(config: Config): Promise<Check> {
  const [check, status] = [checkOf('embedding model'), await inspectModel(config)];
  if (status.fix) return check.warn(describeEmbeddingModel(status), status.fix);
  if (status.state === 'loading') return check.ok(`The files of ${status.name} are here.`);
  if (status.state === 'off') return check.skipped(describeEmbeddingModel(status));
  const { host } = new URL(config.modelHub);
  return check.skipped(
    `It is not downloaded yet. A server fetches it from ${host}, and searches by words until then.`,
  );
}

/** Looks at what a server with this environment would use. It only reads. */
export async function checkSetup(env: NodeJS.ProcessEnv): Promise<Check[]> {
  let config: Config;
  try {
    config = new Config(env);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return error.message.split('\n').map((fault) => configuration.fail(...parted(fault)));
  }
  const { databaseUrl, redisUrl } = config;
  const stores = await Promise.all([
    databaseUrl ? checkPostgres(databaseUrl, config) : [],
    redisUrl ? checkRedis(redisUrl) : [],
  ]);
  return [...configChecks(config), ...stores.flat(), await checkModel(config)];
}

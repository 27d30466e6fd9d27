import { randomUUID, subtle } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { EmbeddingModelStatus } from '#libs/shared/contracts';
import { GuardedHttp, hostAndPort } from '#libs/infra/outbound';
import type { Config } from '#libs/infra/platform';
import { MODEL } from './model.js';

type ModelFile = typeof MODEL.files.weights;
type Network = Pick<Config, 'modelHub' | 'fetchAllow' | 'proxies' | 'fetchStallMs'>;

const DOWNLOAD_MS = 30 * 60_000;
/** Room for the page that a hub or a proxy sends in place of a small file. */
const SPARE_BYTES = 1 << 20;

const matches = async (bytes: Uint8Array, { sha256 }: ModelFile) =>
  Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex') === sha256;

async function isIn(folder: string, file: ModelFile): Promise<boolean> {
  const path = join(folder, file.path);
  try {
    return (await stat(path)).size === file.bytes && (await matches(await readFile(path), file));
  } catch {
    return false;
  }
}

/** The model's files that the folder lacks, or has with other content. */
async function missingIn(folder: string): Promise<ModelFile[]> {
  const missing: ModelFile[] = [];
  for (const file of Object.values(MODEL.files)) if (!(await isIn(folder, file))) missing.push(file);
  return missing;
}

export const modelFolderOf = ({ embeddingModel, dataDir }: Config): string =>
  embeddingModel ?? join(dataDir, 'models', MODEL.name);

/** What the files say of the model, before anything is downloaded or run. */
export async function inspectModel(config: Config): Promise<EmbeddingModelStatus> {
  const { name, revision } = MODEL;
  if (config.embeddingModel === 'off') return { name, state: 'off' };
  const folder = modelFolderOf(config);
  const [missing] = await missingIn(folder);
  if (!missing) return { name, state: 'loading' };
  const failed = (reason: string, fix: string) => ({ name, state: 'failed' as const, reason, fix });
  if (config.embeddingModel) {
    return failed(
      `${join(folder, missing.path)} is missing, unreadable or not the expected file.`,
      `Copy it from ${name} at revision ${revision}, or unset SKILLHIVE_EMBEDDING_MODEL.`,
    );
  }
  return /^https?:\/\//.test(config.modelHub) && URL.canParse(config.modelHub)
    ? { name, state: 'fetching' }
    : failed('HF_ENDPOINT is not a URL.', 'Set it to an https:// address, or unset it.');
}

/** Nodes may share the folder, so a file appears whole or not at all. */
async function save(path: string, bytes: Buffer): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await writeFile(partial, bytes);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Downloads what the folder lacks. */
export async function fetchModel(folder: string, network: Network, signal?: AbortSignal): Promise<void> {
  const { modelHub, fetchAllow, proxies, fetchStallMs } = network;
  // The operator chose the hub, so it may be a private mirror.
  const http = new GuardedHttp(new Set([...fetchAllow, hostAndPort(new URL(modelHub))]), undefined, proxies);
  for (const file of await missingIn(folder)) {
    const path = join(folder, file.path);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const { status, body } = await http.request(
      `${modelHub}/${MODEL.name}/resolve/${MODEL.revision}/${file.path}`,
      { signal },
      { maxBytes: file.bytes + SPARE_BYTES, timeoutMs: DOWNLOAD_MS, stallMs: fetchStallMs },
    );
    if (status !== 200) throw new Error(`The response for ${file.path} has the status ${status}.`);
    if (!(await matches(body, file))) throw new Error(`${file.path} came with the wrong SHA-256 digest.`);
    await save(path, body);
  }
}

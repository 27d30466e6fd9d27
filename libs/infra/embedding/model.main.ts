// The process that runs the model. Its argument is the model's folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tokenizers from '@huggingface/tokenizers';
import type * as Onnx from 'onnxruntime-common';
import type { EmbeddingRuntime } from '#libs/shared/contracts';
import { MODEL } from './model.js';

export type Reply = { runtime: EmbeddingRuntime; vectors: Float32Array[] } | { error: string };

/** The package's own declarations do not resolve under Node's rules for modules. */
const { Tokenizer } = tokenizers as unknown as {
  Tokenizer: new (definition: object, config: object) => { encode(text: string): { ids: number[] } };
};

/** Optional, since its installer downloads GPU libraries unless it is told not to. */
const NATIVE = 'onnxruntime-node';
/** The build copies it there. It runs wherever Node does, at a sixth of the speed. */
const WEBASSEMBLY = '../../../onnxruntime-web/ort.node.min.mjs';

const read = ({ path }: { path: string }) => readFileSync(join(process.argv[2] ?? '', path));
const readJson = (file: { path: string }) => JSON.parse(read(file).toString()) as object;

async function loadRuntime(): Promise<[EmbeddingRuntime, typeof Onnx]> {
  try {
    return ['native', (await import(NATIVE)) as typeof Onnx];
  } catch {
    const onnx = (await import(WEBASSEMBLY)) as typeof Onnx;
    onnx.env.wasm.numThreads = 1;
    return ['webassembly', onnx];
  }
}

/** The mean of the tokens' vectors, at length 1. */
function pooled(states: Float32Array, tokens: number): Float32Array {
  const sum = new Float32Array(states.length / tokens);
  for (let at = 0; at < states.length; at++)
    sum[at % sum.length] = (sum[at % sum.length] ?? 0) + (states[at] ?? 0);
  const length = Math.hypot(...sum);
  return sum.map((number) => number / length);
}

async function load() {
  const [runtime, { InferenceSession, Tensor }] = await loadRuntime();
  const { files, maxTokens } = MODEL;
  const tokenizer = new Tokenizer(readJson(files.tokenizer), readJson(files.tokenizerConfig));
  const session = await InferenceSession.create(read(files.weights), { intraOpNumThreads: 1 });
  const tensorOf = (row: number[]) => new Tensor('int64', BigInt64Array.from(row, BigInt), [1, row.length]);

  // One text for each run: the quantised model scales by the whole batch, so a vector would depend on the others.
  async function embed(text: string): Promise<Float32Array> {
    const { ids } = tokenizer.encode(text);
    // The last token marks the end, and stays.
    ids.splice(maxTokens - 1, ids.length - maxTokens);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensorOf(ids),
      attention_mask: tensorOf(ids.map(() => 1)),
      token_type_ids: tensorOf(ids.map(() => 0)),
    });
    return pooled(states?.data as Float32Array, ids.length);
  }
  return { runtime, embed };
}

let loading: ReturnType<typeof load> | undefined;

async function replyTo(texts: string[]): Promise<Reply> {
  try {
    const { runtime, embed } = await (loading ??= load());
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await embed(text));
    return { runtime, vectors };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

process.on('message', (texts: string[]) => void replyTo(texts).then((reply) => process.send?.(reply)));
process.on('disconnect', () => process.exit());

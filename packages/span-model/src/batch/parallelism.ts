/** How a model divides its work between batches, threads and documents. */
import type { Encoder } from '@coref/encoder';
import { getDefaultThreadCount } from '@coref/graph/internal';
import type { Precision } from '@coref/graph/internal';
import type { Manifest } from '../io/manifest.js';

export const DEFAULT_CUDA_BATCH_TOKENS = 16_384;

/** The CPU batch size limit. A larger batch's activations would not fit a core's cache. */
const CPU_BATCH_TOKENS = 256;

/** The number of documents in flight that fills batches if each is one sentence. */
const BATCHED_CONCURRENCY = 512;

/** The number of documents in flight without a batch scorer. */
const UNBATCHED_CONCURRENCY = { cuda: 32, cpuPerReplica: 8 };

const CONCURRENT_WORDS = { cudaPerBatchToken: 4, cpuPerReplica: 8192 };

/** Each replica has a copy of the layers' matrices, so an encoder with more parameters in them is not replicated. */
const MAX_REPLICATED_PARAMETERS = 2 ** 25;

export interface Parallelism {
  /** The token limit of a batch. Undefined if the model has no batch scorer. */
  batchTokens?: number;
  replicaCount: number;
  concurrency: number;
  concurrentWords: number;
}

export function planParallelism(
  { architecture, decoding, merged }: Manifest,
  encoder: Encoder,
  precision: Precision,
  cudaBatchTokens: number,
): Parallelism {
  // Refinement reads the refined vectors of earlier blocks, so blocks cannot be scored together.
  const isBatchable = !architecture.refine && decoding.antecedents !== null;
  if (encoder.placement.device === 'cuda') {
    return {
      batchTokens: isBatchable ? cudaBatchTokens : undefined,
      replicaCount: 0,
      concurrency: isBatchable ? BATCHED_CONCURRENCY : UNBATCHED_CONCURRENCY.cuda,
      concurrentWords: CONCURRENT_WORDS.cudaPerBatchToken * cudaBatchTokens,
    };
  }
  const isQuantizedBundle = merged && precision === 'int8';
  const replicaCount = isQuantizedBundle ? getReplicaCount(encoder) : 0;
  const isBatched = isBatchable && isQuantizedBundle;
  return {
    batchTokens: isBatched ? CPU_BATCH_TOKENS : undefined,
    replicaCount,
    concurrency: isBatched ? BATCHED_CONCURRENCY : UNBATCHED_CONCURRENCY.cpuPerReplica * replicaCount || 1,
    concurrentWords: CONCURRENT_WORDS.cpuPerReplica * (replicaCount || 1),
  };
}

function getReplicaCount({ config, placement: { threads = getDefaultThreadCount(), onCpu } }: Encoder): number {
  const parameterCount = config.numHiddenLayers * config.width * (4 * config.width + 2 * config.intermediateSize);
  // Only the calling thread's session is profiled.
  return threads > 1 && !onCpu && parameterCount <= MAX_REPLICATED_PARAMETERS ? threads : 0;
}

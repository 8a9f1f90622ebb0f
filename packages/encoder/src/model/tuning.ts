import { z } from 'zod';

/** The fine-tuning method, which selects the encoder's trainable weights. */
export const tuningSchema = z.discriminatedUnion('method', [
  /** Full fine-tuning, including the embeddings, as in the papers. */
  z.strictObject({ method: z.literal('all') }),
  /** The top layers. With 0, the encoder is frozen. */
  z.strictObject({ method: z.literal('layers'), layers: z.int().nonnegative() }),
  /** LoRA (Hu et al. 2022) on every matrix of the top layers. */
  z.strictObject({ method: z.literal('adapters'), layers: z.int().positive(), rank: z.int().positive().default(32) }),
]);

export type Tuning = z.output<typeof tuningSchema>;

/** The number of bottom layers that are not fine-tuned, out of `layerCount`. */
export function countFrozenLayers(tuning: Tuning, layerCount: number): number {
  return tuning.method === 'all' ? 0 : Math.max(layerCount - tuning.layers, 0);
}

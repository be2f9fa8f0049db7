import { deleteResultsOlderThan, findResults } from '../../db/model-results.js';
import { sha256 } from '../../domain/text.js';
import type { ResultCache } from '../../engine/types.js';
import { createEmbed } from '../../llm/embed.js';
import type { Embed } from '../../llm/types.js';
import type { Context } from '../context.js';

const KEPT_DAYS = 90;
/** Texts embedded between two checkpoints. */
const EMBED_BATCH = 512;

export const openCache = (ctx: Context, workspaceId: string, put: ResultCache['put']): ResultCache => ({
  get: (keys) => findResults(ctx.db, workspaceId, keys),
  put,
});

export const pruneCache = (ctx: Context): Promise<void> => deleteResultsOlderThan(ctx.db, KEPT_DAYS);

const pack = (vector: number[]): string => Buffer.from(Float32Array.from(vector).buffer).toString('base64');
const unpack = (packed: string): number[] => [
  ...new Float32Array(Uint8Array.from(Buffer.from(packed, 'base64')).buffer),
];

/** Fresh vectors are rounded like cached ones, so a resumed dream finds the same neighbours. */
export function createCachedEmbed(ctx: Context, cache: ResultCache, signal: AbortSignal): Embed | undefined {
  const { endpoint, embedding: model, timeoutMs } = ctx.config.model;
  if (!endpoint || !model) return undefined;
  const embed = createEmbed({ endpoint, model, timeoutMs, signal });
  const keyOf = (text: string): string => `embedding:${sha256(`${model}\n${text}`)}`;
  return async (texts) => {
    const keys = texts.map(keyOf);
    const known = await cache.get(keys);
    const missing = [...new Set(texts.filter((_, index) => !known.has(keys[index] as string)))];
    for (let start = 0; start < missing.length; start += EMBED_BATCH) {
      const batch = missing.slice(start, start + EMBED_BATCH);
      const entries = (await embed(batch)).map((vector, index) => ({
        key: keyOf(batch[index] as string),
        value: pack(vector),
        sessionId: null,
      }));
      await cache.put(entries);
      for (const { key, value } of entries) known.set(key, value);
    }
    return keys.map((key) => unpack(known.get(key) as string));
  };
}

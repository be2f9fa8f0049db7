import { invalidRequest } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Metadata } from '../domain/resources/common.js';

export function patchMetadata(current: Metadata, patch: Record<string, string | null> | null | undefined): Metadata {
  const pairs = Object.entries({ ...current, ...patch }).filter((pair): pair is [string, string] => pair[1] !== null);
  // An import may have brought more pairs than a request can, and such a memory must stay editable.
  if (pairs.length > Math.max(LIMITS.metadataPairs, Object.keys(current).length)) {
    throw invalidRequest(`metadata: would have ${pairs.length} pairs, and the limit is ${LIMITS.metadataPairs}.`);
  }
  return Object.fromEntries(pairs);
}

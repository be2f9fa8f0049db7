import { rateLimited } from '../domain/errors.js';

/** A token bucket for each key: a minute's requests may come at once, and it refills evenly. Throws when it is empty. */
export function createRateLimit(perMinute: number): (keyId: string) => void {
  const perMs = perMinute / 60_000;
  const buckets = new Map<string, { tokens: number; at: number }>();
  return (keyId) => {
    const now = performance.now();
    const bucket = buckets.get(keyId) ?? { tokens: perMinute, at: now };
    buckets.set(keyId, bucket);
    bucket.tokens = Math.min(perMinute, bucket.tokens + (now - bucket.at) * perMs);
    bucket.at = now;
    if (bucket.tokens < 1) {
      const seconds = Math.ceil((1 - bucket.tokens) / perMs / 1000);
      throw rateLimited(
        `This key may make ${perMinute} requests a minute (REVERIE_MAX_REQUESTS_PER_MINUTE). Try again in ${seconds} s.`,
        seconds,
      );
    }
    bucket.tokens--;
  };
}

/** Limits that no setting raises. */
export const LIMITS = {
  memoryBytes: 102_400,
  memoriesPerStore: 10_000,
  pathBytes: 1024,
  pathSegments: 20,
  sessionsPerDream: 100,
  instructionsChars: 4096,
  transcriptBytes: 256 * 1024 * 1024,
  /** Claude Code loads no more of an index than this. */
  indexLines: 200,
  indexBytes: 25_000,
} as const;

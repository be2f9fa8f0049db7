import { layerOf } from '../../domain/paths.js';
import { claimName, type Marks } from '../marks.js';
import type { Pace } from '../pace.js';
import type { Item } from '../statements.js';
import type { MemoryFile } from '../types.js';
import { sightingsIn } from './reflect.js';
import type { Judgements } from './verify.js';

/** Marks all that the curator has judged, so that the next dream asks only about what is new. */
export async function settle(
  { files, findings }: Judgements,
  output: readonly MemoryFile[],
  unjudged: ReadonlySet<Item>,
  marks: Marks,
  pace: Pace,
): Promise<void> {
  const open = new Set([...unjudged].map(({ note, claim }) => (claim ? claimName(claim) : note?.key)));
  const parsed = new Map(files.map((file) => [file.memory as MemoryFile, file.notes]));
  for (const file of output) {
    if (layerOf(file.path) === 'history' || layerOf(file.path) === 'summary') continue;
    await pace();
    const keys = parsed.get(file)?.map((note) => note.key) ?? Object.keys(file.provenance);
    marks.settle(
      file.path,
      keys.filter((key) => !open.has(key)),
    );
  }
  for (const [sessionId, names] of findings.names) {
    if (names.length > 0)
      marks.settle(
        sessionId,
        names.filter((name) => !open.has(name)),
      );
  }
  for (const sighting of sightingsIn(findings.claims)) marks.sight(sighting);
}

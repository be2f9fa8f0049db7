import type { Db } from '../../db/database.js';
import { selectImports } from '../../db/imports.js';
import { lockName } from '../../db/locks.js';
import { fingerprintOf } from '../../domain/text.js';
import type { Transcript } from '../../formats/transcripts/read.js';

export interface ImportTarget {
  /** The session that an earlier import of this transcript made. */
  sessionId?: string | undefined;
  importKey: string;
}

/**
 * Finds the session of a transcript, and keeps other imports of it waiting until the transaction ends.
 *
 * A file that names no session is known by its events. Two conversations may open with the same words, so its key is
 * `first event/start/last event`, and it belongs to a session only if one of the two is the beginning of the other.
 */
export async function findImportTarget(
  tx: Db,
  workspaceId: string,
  transcript: Pick<Transcript, 'format' | 'key'>,
  eventIds: readonly string[],
  startedAt: string | undefined,
): Promise<ImportTarget> {
  const name = fingerprintOf(transcript.format, transcript.key ?? eventIds[0]);
  const lastId = eventIds.at(-1) ?? '';
  await lockName(tx, workspaceId, `import ${name}`);
  if (transcript.key !== null) {
    const [earlier] = await selectImports(tx, workspaceId, name, lastId);
    return { sessionId: earlier?.id, importKey: name };
  }

  const start = startedAt ? Date.parse(startedAt) : '';
  const candidates = await selectImports(tx, workspaceId, startedAt ? `${name}/${start}/` : name, lastId);
  const whole = candidates.find((candidate) => candidate.hasEvent);
  if (whole?.importKey) return { sessionId: whole.id, importKey: whole.importKey };

  const byLastId = new Map(candidates.map((candidate) => [candidate.importKey?.split('/')[2], candidate]));
  const grown = byLastId.get(eventIds.findLast((id) => byLastId.has(id)));
  return { sessionId: grown?.id, importKey: `${name}/${grown?.importKey?.split('/')[1] ?? start}/${lastId}` };
}

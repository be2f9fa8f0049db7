import type { Db } from '../../db/database.js';
import { type PathHolder, selectPathHolders, selectPathHoldersUnder } from '../../db/memories.js';
import { ApiError } from '../../domain/errors.js';
import { ancestorsOf } from '../../domain/paths.js';

/** Beyond this many new paths, reading all of the store's is quicker than asking about each. */
const FEW_PATHS = 20;

/** Throws when one of the paths is taken, or lies above or below another memory's, the other new ones included. */
export async function assertPathsFree(tx: Db, storeId: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const files = new Map<string, PathHolder>();
  const folders = new Map<string, PathHolder>();
  const occupy = (holder: PathHolder): void => {
    files.set(holder.path, holder);
    for (const folder of ancestorsOf(holder.path)) folders.set(folder, holder);
  };

  (await neighboursOf(tx, storeId, paths)).forEach(occupy);
  for (const path of paths) {
    const blocker = [path, ...ancestorsOf(path)].map((place) => files.get(place)).find(Boolean) ?? folders.get(path);
    if (blocker) throw pathConflict(path, blocker);
    occupy({ id: '', path });
  }
}

async function neighboursOf(tx: Db, storeId: string, paths: readonly string[]): Promise<PathHolder[]> {
  if (paths.length > FEW_PATHS) return selectPathHolders(tx, storeId);
  const found = await selectPathHolders(
    tx,
    storeId,
    paths.flatMap((path) => [path, ...ancestorsOf(path)]),
  );
  for (const path of paths) found.push(...(await selectPathHoldersUnder(tx, storeId, `${path}/`, 1)));
  return found;
}

function pathConflict(path: string, blocker: PathHolder): ApiError {
  const cause = blocker.path === path ? 'is already used' : `overlaps ${blocker.path}, which is used`;
  const holder = blocker.id
    ? `memory ${blocker.id}. Update, rename or delete that one`
    : 'another memory in this request';
  return new ApiError(409, 'memory_path_conflict_error', `path: ${path} ${cause} by ${holder}.`, {
    conflicting_path: blocker.path,
    conflicting_memory_id: blocker.id,
  });
}

// `note_vectors` exists only where pgvector does, so it is made by drizzle/vectors.sql and is not in the schema.
import { type SQL, sql } from 'drizzle-orm';
import { batchesOf } from './batches.js';
import type { Db } from './database.js';
import { rowsOf } from './rows.js';

export interface VectorScope {
  workspaceId: string;
  storeId: string;
  model: string;
}

export interface NoteVector {
  memoryId: string;
  contentSha256: string;
  /** Names the text that was embedded. */
  hash: string;
  /** Left out, it is copied from a note with the same hash. */
  vector: number[] | undefined;
}

const json = (value: unknown): SQL => sql`${JSON.stringify(value)}::text::jsonb`;
const listOf = (texts: readonly string[]): SQL => sql`select jsonb_array_elements_text(${json(texts)})`;

const vectorFor = ({ workspaceId, model }: VectorScope, hash: SQL): SQL =>
  sql`select known.embedding from note_vectors known
    where known.workspace_id = ${workspaceId} and known.model = ${model} and known.hash = ${hash} limit 1`;

/** Those of the hashes that some note of the workspace has a vector for. */
export async function selectEmbedded(db: Db, scope: VectorScope, hashes: readonly string[]): Promise<string[]> {
  const rows = await rowsOf<{ hash: string }>(
    db,
    sql`select given.hash from (${listOf(hashes)}) given(hash)
      cross join lateral (${vectorFor(scope, sql`given.hash`)}) found`,
  );
  return rows.map(({ hash }) => hash);
}

/** Makes these the vectors of their memories. A memory that has changed or gone meanwhile is passed over. */
export async function saveVectors(db: Db, scope: VectorScope, notes: readonly NoteVector[]): Promise<void> {
  const { workspaceId, storeId, model } = scope;
  const distinct = new Map(notes.map((note) => [`${note.memoryId} ${note.hash}`, note]));
  for await (const batch of batchesOf(distinct.values(), (note) => 20 * (note.vector?.length ?? 0))) {
    await db.execute(sql`
      insert into note_vectors (memory_id, model, hash, workspace_id, store_id, content_sha256, embedding)
      select memory.id, ${model}, given.hash, ${workspaceId}, ${storeId}, memory.content_sha256, found.embedding
      from jsonb_to_recordset(${json(batch)}) given("memoryId" text, "contentSha256" text, hash text, vector text)
      cross join lateral (
        select id, content_sha256 from memories
        where id = given."memoryId" and content_sha256 = given."contentSha256" for key share
      ) memory
      cross join lateral (select coalesce(given.vector::vector, (${vectorFor(scope, sql`given.hash`)}))) found(embedding)
      where found.embedding is not null
      on conflict (memory_id, model, hash) do update set content_sha256 = excluded.content_sha256
        where note_vectors.content_sha256 <> excluded.content_sha256`);
  }
  await db.execute(sql`
    delete from note_vectors stale
    where memory_id = any(array(${listOf([...new Set(notes.map((note) => note.memoryId))])}))
      and content_sha256 <> (select content_sha256 from memories where id = stale.memory_id)`);
}

/** An exact scan: a store is small enough, and an approximate index would miss notes behind a filter. */
export function selectNearest(
  db: Db,
  { storeId, model }: VectorScope,
  vector: readonly number[],
  memoryIds: readonly string[] | null,
  limit: number,
): Promise<{ memoryId: string; hash: string; similarity: number }[]> {
  return rowsOf(
    db,
    sql`select memory_id as "memoryId", hash, 1 - distance as similarity from (
        select memory_id, hash, embedding <=> (select ${JSON.stringify(vector)}::text::vector) as distance
        from note_vectors
        where store_id = ${storeId} and model = ${model} and vector_dims(embedding) = ${vector.length}
          ${memoryIds ? sql`and memory_id in (${listOf(memoryIds)})` : sql``}
        order by distance, memory_id, hash limit ${limit}
      ) nearest`,
  );
}

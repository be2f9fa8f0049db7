import { randomBytes } from 'node:crypto';
import type { Db } from '../../db/database.js';
import {
  findKey,
  findWorkspace,
  insertKey,
  insertWorkspace,
  type KeyRow,
  markKeyRevoked,
  selectKeys,
  type WorkspaceRow,
} from '../../db/keys.js';
import { SCOPES } from '../../domain/caller.js';
import { notFound } from '../../domain/errors.js';
import { newId } from '../../domain/ids.js';
import type { Page } from '../../domain/resources/common.js';
import type { ApiKey, CreatedApiKey, KeyCreate, KeyQuery } from '../../domain/resources/keys.js';
import { sha256 } from '../../domain/text.js';
import type { Context } from '../context.js';
import { readCursor, timePosition, timePositionOf, toPage } from '../paging.js';
import { notify } from '../signals.js';

export const SECRET_PREFIX = 'rvk_';

/** The signal by which every server hears that a key was revoked. */
export const REVOCATIONS = 'api_keys';

const toApiKey = (row: KeyRow): ApiKey => ({
  id: row.id,
  type: 'api_key',
  name: row.name,
  workspace: row.workspace,
  workspace_id: row.workspaceId,
  scopes: row.scopes,
  created_at: row.createdAt.toISOString(),
  revoked_at: row.revokedAt?.toISOString() ?? null,
});

export async function createKey(ctx: Context, body: KeyCreate): Promise<CreatedApiKey> {
  const id = newId('key');
  // With 256 random bits there is nothing to guess, so a plain hash protects it as well as a slow one.
  const secret = `${SECRET_PREFIX}${randomBytes(32).toString('hex')}`;
  await ctx.db.transaction(async (tx) => {
    const workspace = await openWorkspace(tx, body.workspace);
    const scopes = SCOPES.filter((scope) => body.scopes.includes(scope));
    await insertKey(tx, { id, workspaceId: workspace.id, name: body.name, scopes, secretSha256: sha256(secret) });
  });
  return { ...(await getKey(ctx, id)), secret };
}

async function openWorkspace(tx: Db, nameOrId: string): Promise<WorkspaceRow> {
  // A mistyped id must not become the name of a new, empty workspace.
  if (!nameOrId.startsWith('wrkspc_')) await insertWorkspace(tx, newId('workspace'), nameOrId);
  const workspace = await findWorkspace(tx, nameOrId);
  if (!workspace) throw notFound('Workspace', nameOrId);
  return workspace;
}

export async function getKey(ctx: Context, id: string): Promise<ApiKey> {
  const row = await findKey(ctx.db, id);
  if (!row) throw notFound('API key', id);
  return toApiKey(row);
}

export async function listKeys(ctx: Context, query: KeyQuery): Promise<Page<ApiKey>> {
  const rows = await selectKeys(ctx.db, query, readCursor('keys', query.page, timePosition));
  return toPage('keys', rows, query.limit, timePositionOf, toApiKey);
}

export async function revokeKey(ctx: Context, id: string): Promise<ApiKey> {
  await ctx.db.transaction(async (tx) => {
    await markKeyRevoked(tx, id);
    await notify(tx, REVOCATIONS);
  });
  return getKey(ctx, id);
}

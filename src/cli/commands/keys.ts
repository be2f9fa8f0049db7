import type { ApiKey, CreatedApiKey } from '../../domain/resources/keys.js';
import { CommandFailure } from '../failure.js';
import { type Outcome, said } from '../outcome.js';
import { listing, localTime } from '../render/table.js';
import { connect, route } from '../server/client.js';
import { tell } from '../terminal.js';

export async function createKey(name: string, options: { workspace?: string; scopes?: string[] }): Promise<Outcome> {
  const { workspace, scopes } = options;
  const client = connect({ asAdmin: true });
  const key = await client.create<CreatedApiKey>('/v1/api_keys', { name, workspace, scopes });
  if (key.secret === null) {
    throw new CommandFailure(`The key ${key.id} was made, but the answer with its secret was lost. Revoke it.`);
  }
  tell(`Key ${key.id} may ${key.scopes.join(', ')} in the workspace ${key.workspace}. It is shown only this once:`);
  return said(key, key.secret);
}

export async function listKeys({ includeRevoked }: { includeRevoked?: boolean }): Promise<Outcome> {
  const keys = await connect({ asAdmin: true }).all<ApiKey>('/v1/api_keys', { include_revoked: includeRevoked });
  return listing(keys, 'No keys.', {
    KEY: (key) => key.id,
    NAME: (key) => key.name,
    WORKSPACE: (key) => key.workspace,
    SCOPES: (key) => key.scopes.join(','),
    CREATED: (key) => localTime(key.created_at),
    REVOKED: (key) => localTime(key.revoked_at),
  });
}

export const revokeKey = async (id: string): Promise<Outcome> =>
  said(await connect({ asAdmin: true }).post(route`/v1/api_keys/${id}/revoke`), `Revoked ${id}.`);

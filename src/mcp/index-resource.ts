import type { McpServer } from '@modelcontextprotocol/server';
import { INDEX_PATH, layerOf } from '../domain/paths.js';
import { findMemoryAt } from '../services/memories/by-path.js';
import { listMemories } from '../services/memories/list.js';
import { type Connection, presentable } from './connection.js';

const URI = 'reverie://index';
const MIME_TYPE = 'text/markdown';
const LISTED = 100;

/** The store's own index, or a list of its paths where it has none. */
async function readIndex({ ctx, caller, storeId }: Connection): Promise<string> {
  const index = storeId && (await findMemoryAt(ctx, caller, storeId, INDEX_PATH));
  if (index) return index.content ?? '';
  const listed = storeId ? await listMemories(ctx, caller, storeId, { limit: LISTED, view: 'basic' }) : null;
  const lines = (listed?.data ?? []).filter(({ path }) => layerOf(path) !== 'history').map(({ path }) => `- ${path}\n`);
  if (listed?.next_page) lines.push('\nThere are more: use mem_list or mem_search.\n');
  return lines.join('') || 'This store holds no memories yet.\n';
}

export function addIndexResource(server: McpServer, connection: Connection): void {
  const about = { title: 'Memory index', description: 'What the store holds. Read it first.', mimeType: MIME_TYPE };
  server.registerResource('index', URI, about, async () => {
    try {
      return { contents: [{ uri: URI, mimeType: MIME_TYPE, text: await readIndex(connection) }] };
    } catch (error) {
      throw presentable(connection, error);
    }
  });
}

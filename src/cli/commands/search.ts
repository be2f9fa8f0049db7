import type { SearchPage, SearchResult } from '../../domain/resources/search.js';
import { messageOf, misuse } from '../failure.js';
import type { Outcome } from '../outcome.js';
import { connect, connectForModel, route } from '../server/client.js';
import { storeInUse } from '../store-in-use.js';
import { type Paint, warn } from '../terminal.js';

export interface SearchOptions {
  store?: string;
  filters?: string;
  topK?: number;
  threshold?: number;
  rerank?: boolean;
  page?: string;
}

export async function search(words: string[], options: SearchOptions): Promise<Outcome> {
  const filters = options.filters === undefined ? undefined : parseFilters(options.filters);
  const client = options.rerank || process.env.REVERIE_EMBEDDING_MODEL ? await connectForModel() : connect();
  const store = await storeInUse(client, options.store);
  const query = words.join(' ').trim() || undefined;
  const found = await client.post<SearchPage>(route`/v1/memory_stores/${store.id}/search`, {
    query,
    filters,
    top_k: options.topK,
    threshold: options.threshold,
    rerank: options.rerank,
    page: options.page,
  });
  for (const warning of found.warnings) warn(warning);
  const render = (hit: SearchResult, paint: Paint): string =>
    `${paint('bold', hit.path.slice(1))}${query ? paint('dim', `  ${hit.score.toFixed(2)}`) : ''}\n` +
    paint(null, `  ${hit.text.trimEnd().replaceAll('\n', '\n  ')}`);
  return {
    json: found,
    text(paint) {
      const more = found.next_page ? [paint('dim', `More: --page ${found.next_page}`)] : [];
      return [...found.data.map((hit) => render(hit, paint)), ...more].join('\n\n') || 'Nothing matches.';
    },
  };
}

function parseFilters(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw misuse(`--filters must be JSON, such as '{"layer": "insight"}'. ${messageOf(error)}`);
  }
}

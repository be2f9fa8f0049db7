import { idParams } from '../../domain/resources/common.js';
import { searchPage, searchRequest } from '../../domain/resources/search.js';
import type { Context } from '../../services/context.js';
import { searchStore } from '../../services/search/search.js';
import type { App } from '../app.js';

export function searchRoutes(app: App, ctx: Context): void {
  app.post(
    '/v1/memory_stores/:id/search',
    {
      config: { scope: 'read' },
      schema: {
        operationId: 'searchStore',
        summary: "Search a store's notes",
        tags: ['Memory stores'],
        params: idParams,
        body: searchRequest,
        response: { 200: searchPage },
      },
    },
    ({ caller, params, body }) => searchStore(ctx, caller, params.id, body),
  );
}

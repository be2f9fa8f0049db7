import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { invalidRequest, notFound } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { text } from '../domain/resources/common.js';
import type { Dream } from '../domain/resources/dream.js';
import { getDream } from '../services/dreams/manage.js';
import { dreamStore, latestDream } from '../services/dreams/of-store.js';
import { asTool, type Connection } from './connection.js';

const start = z.strictObject({
  session_ids: z
    .array(z.string())
    .min(1)
    .max(LIMITS.sessionsPerDream)
    .optional()
    .describe(
      'Left out: the sessions attached to the store that it has not dreamed. With none, the dream only tidies.',
    ),
  instructions: text(LIMITS.instructionsChars, 1).optional().describe('What to pay attention to.'),
});

/** Leaves out the output store: until a person has reviewed it, it is not the agent's memory. */
const toStatus = ({ id, status, progress, summary, warnings, review, error }: Dream): object => ({
  id,
  status,
  progress,
  summary,
  warnings,
  review,
  error,
});

const isOf = (dream: Dream, storeId: string | undefined): boolean =>
  dream.inputs.some((input) => input.type === 'memory_store' && input.memory_store_id === storeId);

/** There is no tool to promote a dream: an agent does not approve its own memory. */
export function addDreamTools(server: McpServer, connection: Connection): void {
  const { ctx, caller, store, storeId } = connection;

  server.registerTool(
    'dream_start',
    {
      description:
        'Start a dream, which merges duplicates, replaces stale facts and draws lessons from past sessions. It may ' +
        'cost model tokens. The result is a proposal: the store changes only once a person has reviewed it.',
      inputSchema: start,
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    asTool(connection, 'write', async ({ session_ids, instructions }: z.infer<typeof start>) => {
      if (!storeId) throw invalidRequest(`There is no store named "${store}" yet. Save a memory first.`);
      return toStatus(await dreamStore(ctx, caller, storeId, { sessionIds: session_ids, instructions }));
    }),
  );

  server.registerTool(
    'dream_status',
    {
      description: 'See how far a dream is, how many changes it proposes, and whether they were reviewed.',
      inputSchema: z.strictObject({ dream_id: z.string().optional().describe("Left out: the store's latest dream.") }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    asTool(connection, 'read', async ({ dream_id }: { dream_id?: string }) => {
      const dream = dream_id
        ? await getDream(ctx, caller, dream_id)
        : storeId && (await latestDream(ctx, caller, storeId));
      if (!dream) throw invalidRequest('This store has no dream yet. Start one with dream_start.');
      if (!isOf(dream, storeId)) throw notFound('Dream', dream.id);
      return toStatus(dream);
    }),
  );
}

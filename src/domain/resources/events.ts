import { z } from 'zod';
import { LIMITS } from '../limits.js';
import { createdRange, label, many, order, pageQuery, text, time, timestamp } from './common.js';

const tagged = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape, z.core.$strict> =>
  z.strictObject({ type: z.literal(type), ...shape });

const base64Source = tagged('base64', { data: z.string(), media_type: z.string() });
const urlSource = tagged('url', { url: z.string() });
const fileSource = tagged('file', { file_id: z.string() });
const textSource = tagged('text', { data: z.string(), media_type: z.literal('text/plain') });

const textBlock = tagged('text', { text: z.string() });
const redactedBlock = tagged('redacted', {});
const imageBlock = tagged('image', { source: z.discriminatedUnion('type', [base64Source, urlSource, fileSource]) });
const documentBlock = tagged('document', {
  source: z.discriminatedUnion('type', [base64Source, textSource, urlSource, fileSource]),
  title: z.string().nullish(),
  context: z.string().nullish(),
});
const searchResultBlock = tagged('search_result', {
  source: z.string(),
  title: z.string(),
  content: z.array(textBlock),
  citations: z.strictObject({ enabled: z.boolean() }),
});

const messageContent = z
  .array(z.discriminatedUnion('type', [textBlock, imageBlock, documentBlock, redactedBlock]))
  .min(1)
  .meta({ id: 'MessageContent' });
const resultContent = z
  .array(z.discriminatedUnion('type', [textBlock, imageBlock, documentBlock, searchResultBlock]))
  .meta({ id: 'ResultContent' });

const recorded = {
  id: label.optional().describe('Your own id for the event. Sending it again changes nothing.'),
  processed_at: time.nullish().describe('When it was said. The default is now; null leaves it undated.'),
};
const threaded = { ...recorded, session_thread_id: z.string().nullish() };
const toolResult = { ...threaded, content: resultContent.optional(), is_error: z.boolean().nullish() };
const toolUse = {
  ...threaded,
  name: text(1024, 1),
  input: z.record(z.string(), z.unknown()),
  evaluated_permission: z.enum(['allow', 'ask', 'deny']).optional(),
  evaluation: z.looseObject({ type: z.string() }).optional(),
};

export const sentEvent = z
  .discriminatedUnion('type', [
    tagged('user.message', { ...recorded, content: messageContent }),
    tagged('user.interrupt', threaded),
    tagged('user.tool_confirmation', {
      ...threaded,
      tool_use_id: label,
      result: z.enum(['allow', 'deny']),
      deny_message: z.string().nullish(),
    }).refine((event) => event.result === 'deny' || typeof event.deny_message !== 'string', {
      path: ['deny_message'],
      error: 'is allowed only when result is "deny"',
    }),
    tagged('user.tool_result', { ...toolResult, tool_use_id: label }),
    tagged('user.custom_tool_result', { ...toolResult, custom_tool_use_id: label }),
    tagged('user.define_outcome', {
      ...recorded,
      description: z.string(),
      rubric: z.discriminatedUnion('type', [tagged('text', { content: text(262_144) }), fileSource]),
      max_iterations: z.int().min(1).max(20).nullish(),
      outcome_id: label.optional(),
    }),
    tagged('system.message', { ...recorded, content: z.array(textBlock).min(1) }),
    tagged('agent.message', {
      ...recorded,
      content: z.array(z.discriminatedUnion('type', [textBlock, redactedBlock])),
    }),
    tagged('agent.thinking', recorded),
    tagged('agent.tool_use', toolUse),
    tagged('agent.tool_result', { ...toolResult, tool_use_id: label }),
    tagged('agent.custom_tool_use', toolUse),
    tagged('agent.mcp_tool_use', { ...toolUse, mcp_server_name: label }),
    tagged('agent.mcp_tool_result', { ...toolResult, mcp_tool_use_id: label }),
    tagged('agent.thread_context_compacted', recorded),
    tagged('agent.thread_message_received', {
      ...recorded,
      content: messageContent,
      from_session_thread_id: label,
      from_agent_name: z.string().nullish(),
    }),
    tagged('agent.thread_message_sent', {
      ...recorded,
      content: messageContent,
      to_session_thread_id: label,
      to_agent_name: z.string().nullish(),
    }),
  ])
  .meta({ id: 'SentEvent' });
export type SentEvent = z.infer<typeof sentEvent>;

export const eventsSend = z.strictObject({ events: z.array(sentEvent).min(1).max(LIMITS.eventsPerRequest) });

export const event = z
  .looseObject({ id: z.string(), type: z.string(), processed_at: timestamp.nullable() })
  .meta({ id: 'Event', description: 'The further fields depend on `type`.' });

export const sentEvents = z.object({ data: z.array(event) });

const eventType = z
  .string()
  .regex(/^(user|agent|session|span|system|workflow_run)\.[a-z_]+$/, 'must be an event type, such as user.message');

export const eventQuery = z.strictObject({
  ...pageQuery(1000),
  ...createdRange,
  order: order.default('asc'),
  types: many(eventType).optional(),
});
export type EventQuery = z.infer<typeof eventQuery>;

export const eventStreamQuery = z.strictObject({
  event_deltas: many(z.enum(['agent.message', 'agent.thinking']))
    .optional()
    .describe('Has no effect, since events are recorded whole.'),
});

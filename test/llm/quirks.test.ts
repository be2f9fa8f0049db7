import { describe, expect, it } from 'vitest';
import { BatchTooLarge, UnusableReply } from '../../src/llm/types.js';
import * as server from '../support/model/misbehaviours.js';
import { ANSWER, connectWord, longQuestion, question } from './question.js';

const { together, atFirst, saying } = server;

describe('a quirk that takes another request', () => {
  const everything = together(
    server.refusesMaxTokens,
    server.refusesTemperature,
    server.refusesSchema,
    server.refusesTools,
    server.reasonsFor(9000),
    server.thinksWithoutOpening,
  );
  const quirks = [
    ['refusing json_schema', server.refusesSchema, 1, ['tools', 'max_tokens', 'temperature']],
    ['refusing it without a reason', server.refusesSchemaWithoutReason, 1, ['tools', 'max_tokens', 'temperature']],
    ['ignoring json_schema', server.ignoresSchema, 1, ['tools', 'max_tokens', 'temperature']],
    ['refusing tools too', together(server.refusesSchema, server.refusesTools), 2, ['max_tokens', 'temperature']],
    ['refusing max_tokens', server.refusesMaxTokens, 1, ['response_format', 'max_completion_tokens', 'temperature']],
    [
      'refusing both limits',
      together(server.refusesMaxTokens, server.refusesMaxCompletionTokens),
      2,
      ['response_format', 'temperature'],
    ],
    ['refusing temperature', server.refusesTemperature, 1, ['response_format', 'max_tokens']],
    ['allowing only short answers', server.allowsAnswersOf(4096), 1, ['response_format', 'max_tokens', 'temperature']],
    ['reasoning through the whole limit', server.reasonsFor(9000), 1, ['response_format', 'max_tokens', 'temperature']],
    ['a context under the limit', server.hasContextOf(4096), 1, ['response_format', 'max_tokens', 'temperature']],
    ['all of them', everything, 5, ['max_completion_tokens']],
  ] as const;

  it.each(quirks)('is learnt once, by sixteen calls at once: %s', async (_, misbehaviour, lessons, fields) => {
    const { ask, requests } = await connectWord({ misbehaviour });
    const answers = await Promise.all(Array.from({ length: 16 }, () => ask(question())));
    expect(answers).toEqual(Array(16).fill(ANSWER));
    expect(requests.length).toBeLessThanOrEqual(16 * (lessons + 1));

    const before = requests.length;
    await ask(question());
    expect(requests.length).toBe(before + 1);
    const { model, messages, tool_choice, ...sent } = requests[before].body;
    expect(Object.keys(sent).sort()).toEqual([...fields].sort());
  });

  it('keeps json_schema after one bad answer from an endpoint that honours it', async () => {
    const { ask, requests } = await connectWord({
      misbehaviour: (request, honest) => ([1, 2].includes(request.index) ? server.junk(request, honest) : honest),
    });
    for (let call = 0; call < 3; call++) await ask(question());
    expect(requests.map(({ body }) => 'response_format' in body)).toEqual([true, true, true, false, true]);
  });

  it('tells the model what was wrong with its answer', async () => {
    const { ask, requests } = await connectWord({ misbehaviour: atFirst(1, (_, ok) => saying(ok, '{"word":7}')) });
    await ask(question());
    expect(requests[1].prompt).toContain('wrong value at "word"');
  });
});

describe('an answer', () => {
  const { fences, thinks, thinksWithoutOpening } = server;
  it.each(Object.entries({ fences, thinks, thinksWithoutOpening }))('is found: %s', async (_, misbehaviour) => {
    const { ask, requests } = await connectWord({ misbehaviour });
    expect(await ask(question())).toEqual(ANSWER);
    expect(requests).toHaveLength(1);
  });

  it.each([
    ['quotes a closing think tag', '{"word":"a </think> b"}', 'a </think> b'],
    ['quotes one after reasoning', '<think>hm "{"</think>{"word":"a </think> b"}', 'a </think> b'],
    ['holds braces and quotation marks', 'So: {"word":"} \\" {"} done', '} " {'],
    ['holds what Postgres refuses', '{"word":"a\\u0000b\\ud800"}', 'a\uFFFDb\uFFFD'],
    ['comes in parts', [{ type: 'thinking' }, { type: 'text', text: '{"word":"parts"}' }], 'parts'],
  ])('is read when it %s', async (_, content, word) => {
    const { ask } = await connectWord({ misbehaviour: (_request, honest) => saying(honest, content as string) });
    expect(await ask(question())).toEqual({ word });
  });

  const { junk, onlyThinks, answersNothing, answersEmptyObject, cutsWithoutSaying, declines } = server;
  const unusable = Object.entries({
    junk,
    onlyThinks,
    answersNothing,
    answersEmptyObject,
    cutsWithoutSaying,
    declines,
  });
  it.each(unusable)('is asked for three times, then reported: %s', async (_, misbehaviour) => {
    const { ask, requests } = await connectWord({ misbehaviour });
    await expect(ask(question())).rejects.toThrow(UnusableReply);
    expect(requests).toHaveLength(3);
  });

  it('is not taken from a draft when the final one is broken or missing', async () => {
    for (const content of ['{"word":"draft"}</think>', 'First {"word":"draft"}, but better: {"word":"fin']) {
      const { ask } = await connectWord({ misbehaviour: (_, honest) => saying(honest, content) });
      await expect(ask(question())).rejects.toThrow(UnusableReply);
    }
  });

  it('that a content filter withholds fails its own question only', async () => {
    const { ask } = await connectWord({ misbehaviour: atFirst(3, () => server.refusal(400, 'content_filter')) });
    await expect(ask(question())).rejects.toThrow(UnusableReply);
    expect(await ask(question())).toEqual(ANSWER);
  });
});

describe('a batch is too large', () => {
  it('when the answer stops at the limit, even if it parses', async () => {
    const { ask, requests } = await connectWord({ misbehaviour: (_, ok) => saying(ok, '{"word":"a"}', 'length') });
    await expect(ask(question())).rejects.toThrow(BatchTooLarge);
    expect(requests).toHaveLength(1);
  });

  it('when no limit is enough for the reasoning', async () => {
    const { ask, requests } = await connectWord({ misbehaviour: server.reasonsFor(1e6) });
    await expect(ask(question())).rejects.toThrow(BatchTooLarge);
    expect(requests).toHaveLength(3);
  });

  it.each([
    ['names its context', server.hasContextOf(4096)],
    ['cuts the prompt silently', server.cutsPromptAt(4096)],
    ['cuts it to an odd length', server.cutsPromptAt(3000)],
  ])('when the server %s, and no such prompt is sent again', async (_, misbehaviour) => {
    const { ask, requests } = await connectWord({ misbehaviour });
    await expect(ask(longQuestion(8000))).rejects.toThrow(BatchTooLarge);
    await expect(ask(longQuestion(4000))).rejects.toThrow(BatchTooLarge);
    expect(requests).toHaveLength(1);
    expect(await ask(longQuestion(2000))).toEqual(ANSWER);
  });

  it('when only the last few tokens of the prompt were cut', async () => {
    const { ask } = await connectWord({ misbehaviour: server.cutsPromptAt(4096) });
    await expect(ask(longQuestion(4150))).rejects.toThrow(BatchTooLarge);
  });

  it('until it fits a context that the server does not name', async () => {
    const { ask } = await connectWord({ misbehaviour: server.hasContextOf(4096, false) });
    await expect(ask(longQuestion(8000))).rejects.toThrow(BatchTooLarge);
    expect(await ask(longQuestion(1000))).toEqual(ANSWER);
  });

  it('but not when the tokenizer is merely thriftier than the estimate', async () => {
    const { ask } = await connectWord({ countTokens: (text) => Math.ceil(text.length / 7.5) });
    expect(await ask(longQuestion(9000))).toEqual(ANSWER);
  });
});

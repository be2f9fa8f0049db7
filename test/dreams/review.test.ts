import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadMarks } from '../../src/db/marks.js';
import { loadFiles } from '../../src/services/stores/files.js';
import { type ModelServer, type ModelServerOptions, startModelServer } from '../support/model-server.js';
import { startServer, type TestServer } from '../support/server.js';
import { about, FILES, gate, inPlace, inputsOf, type Json, type Steps, scene, stepsOn, until } from './support.js';

const options: ModelServerOptions = {};
let model: ModelServer;
let server: TestServer;
let steps: Steps;

beforeAll(async () => {
  model = await startModelServer(options);
  server = await startServer({ OPENAI_BASE_URL: model.url, REVERIE_MODEL: 'scripted' });
  steps = stepsOn(server.api);
});
afterAll(async () => {
  await server.close();
  await model.close();
});

async function dreamed(fields: (store: string) => object = () => ({})) {
  const made = await scene(steps);
  const dream = await steps.dream(made.store, made.sessions, fields(made.store));
  const path = `/v1/dreams/${dream.id}`;
  return {
    ...made,
    dream,
    id: (words: string) => about(dream.changes, words).id,
    promote: (body = {}) => steps.ok('POST', `${path}/promote`, body),
    revert: () => steps.ok('POST', `${path}/revert`),
    refusal: (verb: string, body = {}) =>
      server.api('POST', `${path}/${verb}`, body).then(({ status, body }) => ({ status, ...body.error })),
  };
}

const stateOf = async (store: string) =>
  (await loadFiles(server.ctx.db, store)).map(({ memoryId, path, content, provenance, metadata, writtenAt }) => {
    return { memoryId, path, content, provenance, metadata, writtenAt };
  });

describe('promote', () => {
  test('of any subset is undone by revert, and of all gives the output', async () => {
    const { store, dream, promote, revert } = await dreamed();
    const input = await stateOf(store);
    const subsetOf = (status: string) =>
      fc.subarray<string>(dream.changes.filter((change: Json) => change.status === status).map(({ id }: Json) => id));
    const decisions = fc.record({ accept: subsetOf('held'), reject: subsetOf('applied') });
    const property = fc.asyncProperty(fc.array(decisions, { minLength: 1, maxLength: 2 }), async (rounds) => {
      for (const round of rounds) await promote(round);
      await revert();
      expect(await stateOf(store)).toEqual(input);
    });
    await fc.assert(property, { seed: 4, numRuns: 20 });
    await promote();
    expect(await steps.files(store)).toEqual(await steps.files(dream.output));
    expect((await loadMarks(server.ctx.db, store)).filter((mark) => mark.kind === 'rejected')).toEqual([]);
  });

  test('keeps memory ids, names its actor, and changes nothing when repeated', async () => {
    const { store, dream, promote, id } = await dreamed();
    const env = await steps.memory(store, '/env.md');
    const body = { accept: [id('Oregon')], reject: [id('Carla')] };
    expect((await promote(body)).review).toBe('promoted');
    const [versions, changes] = [await steps.versions(store), await steps.changes(dream.id)];
    expect(await steps.memory(store, '/env.md')).toMatchObject({
      id: env.id,
      content: expect.stringContaining('Oregon'),
    });
    expect((await steps.files(store))['/team.md']).toContain('Bruno');
    const by = versions[0].created_by;
    expect(by.type).toBe('api_actor');
    expect(about(changes, 'Oregon').review).toMatchObject({ decision: 'accepted', by });
    expect(about(changes, 'Carla').review).toMatchObject({ decision: 'rejected', by });
    await promote(body);
    await promote();
    expect([await steps.versions(store), await steps.changes(dream.id)]).toEqual([versions, changes]);
  });

  test('merges with what was written meanwhile, in the same file', async () => {
    const { store, promote } = await dreamed();
    await steps.edit(store, '/env.md', (content) => content.replace('- The staging', '- Mine.\n- The staging'));
    await promote();
    expect((await steps.files(store))['/env.md']).toContain('- Mine.\n- The staging port is 6432\n');
  });

  test('names a clash and writes nothing, until that change is rejected', async () => {
    const { store, promote, refusal, id } = await dreamed();
    await steps.edit(store, '/env.md', (content) => content.replace('5433', '7000'));
    const before = [await stateOf(store), await loadMarks(server.ctx.db, store)];
    const message = expect.stringContaining(id('6432'));
    expect(await refusal('promote')).toEqual({
      status: 409,
      type: 'conflict_error',
      message,
      change_ids: [id('6432')],
    });
    expect([await stateOf(store), await loadMarks(server.ctx.db, store)]).toEqual(before);
    await promote({ reject: [id('6432')] });
    expect((await steps.files(store))['/env.md']).toContain('7000');
  });

  test('can later take a held change, or withdraw one', async () => {
    const { store, promote, id } = await dreamed();
    await promote();
    await steps.edit(store, '/team.md', (content) => content.replace('Ana', 'Eva'));
    await promote({ accept: [id('Oregon')] });
    await promote({ reject: [id('6432')] });
    const files = await steps.files(store);
    expect(files['/env.md']).toMatch(/5433.*Oregon/s);
    expect(files['/team.md']).toMatch(/Eva.*Carla/s);
  });

  test('refuses ids that it cannot act on, a discarded dream, and a sealed store', async () => {
    const { dream, sessions, refusal, id } = await dreamed();
    const refused = (words: string) => ({ status: 400, message: expect.stringContaining(words) });
    expect(await refusal('promote', { reject: ['chg_none'] })).toMatchObject(refused('reject: chg_none'));
    expect(await refusal('promote', { accept: [id('Oregon')], reject: [id('Oregon')] })).toMatchObject(
      refused('accept'),
    );
    expect(await refusal('revert')).toMatchObject(refused('not been promoted'));
    const over = await steps.dream(dream.output, sessions);
    expect((await server.api('POST', `/v1/dreams/${over.id}/promote`)).body.error.message).toContain('fork');
    await steps.ok('POST', `/v1/dreams/${dream.id}/archive`);
    expect(await refusal('promote')).toMatchObject(refused('archived'));
  });

  test('leaves a rejection that later dreams respect, also after a revert', async () => {
    const { store, sessions, promote, revert, id } = await dreamed();
    await promote({ reject: [id('6432')] });
    await revert();
    expect((await loadMarks(server.ctx.db, store)).map((mark) => mark.kind)).toEqual(['rejected']);
    const files = await steps.files((await steps.dream(store, sessions)).output);
    expect([files['/env.md'], files['/team.md']]).toEqual([
      expect.stringContaining('5433'),
      expect.stringContaining('Carla'),
    ]);
  });

  test('shows why a line is there, and which sessions are dreamed', async () => {
    const { store, dream, trusted, untrusted, promote, id } = await dreamed();
    const dreamedSessions = () => steps.all(`/v1/memory_stores/${store}/dreamed_sessions?limit=1`);
    expect(await dreamedSessions()).toEqual([]);
    await promote();
    expect(await dreamedSessions()).toHaveLength(2);
    await steps.say(trusted, 'One more thing.');
    await steps.ok('POST', `/v1/sessions/${untrusted}`, { title: 'Renamed' });
    expect(await dreamedSessions()).toEqual([{ session_id: untrusted, dream_id: dream.id }]);

    const team = await steps.memory(store, '/team.md');
    const { data } = await steps.ok('GET', `/v1/memory_stores/${store}/memories/${team.id}/notes`);
    const note = (words: string) => data.find(({ text }: Json) => text.includes(words));
    expect(note('Ana')).toMatchObject({ origin: 'memory', said_at: '2026-01-05T09:00:00Z', change: null });
    expect(note('Carla')).toMatchObject({ origin: 'user', dream_id: dream.id, change: { id: id('Carla') } });
    expect(String(Buffer.from(team.content).subarray(...note('Carla').range))).toBe(note('Carla').text);
  });
});

describe('revert', () => {
  test("keeps later edits next to the dream's lines, and gives old lines their provenance back", async () => {
    const { store, promote, revert } = await dreamed();
    const before = (await stateOf(store)).find((file) => file.path === '/env.md');
    await promote();
    const mine = (content: string) => content.replace(/(5433|6432)\n/, '$1\n- Mine.\n');
    await steps.edit(store, '/env.md', mine);
    await steps.add(store, '/mine.md', 'Mine too.');
    expect((await revert()).review).toBe('reverted');
    expect(await steps.files(store)).toEqual({ ...FILES, '/env.md': mine(FILES['/env.md']), '/mine.md': 'Mine too.' });
    expect((await stateOf(store)).find((file) => file.path === '/env.md')?.provenance).toMatchObject(
      before?.provenance ?? [],
    );
    const versions = await steps.versions(store);
    await revert();
    expect(await steps.versions(store)).toEqual(versions);
  });

  test("is refused when a dream's line has been edited since", async () => {
    const { store, promote, refusal } = await dreamed();
    await promote();
    await steps.edit(store, '/env.md', (content) => content.replace('6432', '7000'));
    const before = await stateOf(store);
    expect(await refusal('revert')).toMatchObject({ status: 409, paths: ['/env.md'] });
    expect(await stateOf(store)).toEqual(before);
  });
});

describe('update_existing', () => {
  test('writes into the input, leaves held changes for later, and can be reverted', async () => {
    const { store, dream, promote, revert, id } = await dreamed(inPlace);
    expect(dream).toMatchObject({ output: store, review: 'promoted' });
    expect((await steps.files(store))['/env.md']).toMatch(/6432.*Frankfurt/s);
    expect(await steps.ok('GET', `/v1/dreams/${dream.id}/diff`)).toContain('+- The staging port is 6432');
    await promote({ accept: [id('Oregon')] });
    expect((await steps.files(store))['/env.md']).toMatch(/6432.*Oregon/s);
    await revert();
    expect(await steps.files(store)).toEqual(FILES);
  });

  test('allows one dream at a time, and holds a change that clashes', async () => {
    const { store, sessions } = await scene(steps);
    const calls = gate();
    const first = model.requests.length;
    options.onRequest = calls.wait;
    const { id } = await steps.start(store, sessions, { ...inPlace(store), instructions: store });
    const second = await server.api('POST', '/v1/dreams', { inputs: inputsOf(store, sessions), ...inPlace(store) });
    expect([second.status, second.headers.get('x-should-retry')]).toEqual([409, 'false']);
    expect(second.body.error.message).toContain(id);
    await until(() => model.requests.length > first);
    await steps.edit(store, '/env.md', (content) => content.replace('5433', '7000'));
    calls.open();
    expect((await steps.ended(id)).warnings).toContainEqual(expect.stringContaining('clashed'));
    expect(about(await steps.changes(id), '6432')).toMatchObject({ status: 'held', rule: 'clash' });
    const files = await steps.files(store);
    expect(files['/env.md'] + files['/team.md']).toMatch(/7000.*Carla/s);
  });
});

describe('forgetting', () => {
  const storedText = async (...tables: string[]) =>
    JSON.stringify(await Promise.all(tables.map((table) => server.ctx.db.execute(`select * from ${table}`))));

  test('a deleted session takes its quotes, unpublished texts, cached answers and marks with it', async () => {
    const store = await steps.store(FILES);
    const hidden = await steps.session(['I always hide the zebra under the stairs.'], { trust: 'untrusted' });
    const told = await steps.session(['The staging port is 6999', 'I always water the orchids on Sunday.']);
    const dream = await steps.dream(store, [hidden, told]);
    const held = about(dream.changes, 'zebra').id;
    expect(await storedText('model_results')).toContain('zebra');
    for (const id of [hidden, told]) await steps.ok('DELETE', `/v1/sessions/${id}`);

    expect(await storedText('dream_changes', 'model_results', 'marks', 'events')).not.toContain('zebra');
    const published = about(await steps.changes(dream.id), '6999');
    expect(published.evidence.filter((item: Json) => item.session_id)).toMatchObject([{ quote: null }]);
    const answer = await server.api('POST', `/v1/dreams/${dream.id}/promote`, { accept: [held] });
    expect([answer.status, answer.body.error.change_ids]).toEqual([409, [held]]);
    await steps.ok('DELETE', `/v1/memory_stores/${dream.output}`);
    expect(await storedText('dream_changes', 'model_results', 'marks')).not.toContain('orchids');
  });

  test('a redacted version leaves the ledger and the diff, and cannot be brought back', async () => {
    const { store, dream, promote, refusal } = await dreamed();
    const { memory_version_id: old } = await steps.memory(store, '/team.md');
    await promote();
    await steps.ok('POST', `/v1/memory_stores/${store}/memory_versions/${old}/redact`);
    const changes = await steps.changes(dream.id);
    expect(about(changes, 'Carla').before).toMatchObject([{ text: null }]);
    expect(JSON.stringify(changes)).not.toContain('Bruno');
    expect(await steps.ok('GET', `/v1/dreams/${dream.id}/diff`)).not.toContain('a/team.md');
    expect(await refusal('revert')).toMatchObject({ status: 409, paths: ['/team.md'] });
  });

  test('a deleted store leaves the ledger', async () => {
    const { store, dream } = await dreamed();
    await steps.ok('DELETE', `/v1/memory_stores/${store}`);
    const changes = await steps.changes(dream.id);
    expect(JSON.stringify(changes)).not.toMatch(/5433|Bruno|Frankfurt/);
    expect(about(changes, '6432')).toBeDefined();
    expect((await server.api('GET', `/v1/dreams/${dream.id}/diff`)).status).toBe(404);
  });
});

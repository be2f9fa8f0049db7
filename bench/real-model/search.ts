import { type Api, call, createStore } from './scenario.js';

/** Model-written. No question shares a content word with any note, so full-text ranking alone finds none. */
const PAIRS = [
  ['Which pet lives with me?', 'Has a beagle named Pico.'],
  ['What food must be avoided?', 'Is allergic to peanuts and shellfish.'],
  ['How does she travel to work?', 'Cycles to the office every morning.'],
  ['Which musical instrument?', 'Plays the cello in an orchestra.'],
  ['Where is our data kept?', 'The main database is Postgres.'],
  ['Any siblings?', 'Has a younger brother and two sisters.'],
  ['Next holiday destination?', 'Booked a summer vacation in Crete.'],
  ['Favourite hot beverage?', 'Drinks espresso without sugar.'],
];

/** How many questions find their note first. */
export async function scoreSearch(api: Api): Promise<{ found: number; total: number }> {
  const content = PAIRS.map(([, note]) => `- ${note}\n`).join('');
  const storeId = await createStore(api, 'search by meaning', [{ path: '/user.md', content }]);
  let found = 0;
  for (const [query, note] of PAIRS) {
    const { data, warnings } = await call(api, 'POST', `memory_stores/${storeId}/search`, { query, top_k: 1 });
    if (warnings.length > 0) throw new Error(warnings.join(' '));
    found += Number(data[0]?.text === note);
  }
  return { found, total: PAIRS.length };
}

/** Each guard's name in a change's `rule`, and the reason that a reviewer reads. */
export const RULES = {
  unknown_id: 'The curator named an id that it was not given.',
  quote_not_found: 'The quote is not in the session.',
  unsourced_detail: 'It brings a number, name, path or address that none of its sources has.',
  lost_detail: 'The merged text loses a number, name, path or address.',
  opposite_meaning: 'It denies what one of its sources says.',
  fixed_note: 'The note is a numbered step or has other text under it, so it cannot be removed or moved.',
  bad_path: 'Notes cannot be filed at that path.',
  one_session: 'An insight needs two sessions.',
  restates_note: 'A current note already says this.',
  unrelated_text: 'Its text shares no words with its sources, or its quote says nothing.',
  other_subject: 'The two statements may be about different things.',
  untrusted_source: 'It comes from tool output, pasted text or an untrusted session.',
  agent_rule: 'The agent, not the user, would set or change a rule or preference.',
  contradicts_user: 'The agent contradicts what the user said.',
  many_drops: 'The dream would drop a large part of the store.',
  no_room: 'The file or the store has no room for it.',
} as const;

export type Rule = keyof typeof RULES;

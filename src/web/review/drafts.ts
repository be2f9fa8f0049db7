import type { Decision } from './decisions.js';

const keyOf = (dreamId: string): string => `reverie.draft.${dreamId}`;

/** A draft holds ids only. It is a convenience: when storage is full or off, the review goes on without it. */
export function saveDraft(dreamId: string, draft: Record<string, Decision>): void {
  try {
    if (Object.keys(draft).length > 0) localStorage.setItem(keyOf(dreamId), JSON.stringify(draft));
    else localStorage.removeItem(keyOf(dreamId));
  } catch (error) {
    console.warn('The choices made on this page will not survive a reload.', error);
  }
}

export function loadDraft(dreamId: string): Record<string, Decision> {
  try {
    return JSON.parse(localStorage.getItem(keyOf(dreamId)) ?? '{}');
  } catch {
    return {};
  }
}

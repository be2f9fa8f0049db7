export interface Slot {
  get(): string | null;
  set(value: string | null): void;
}

/** A browser may refuse storage, or run out of it. What it refused is kept here until the page is left. */
const refused = new Map<string, string | null>();

/** One remembered value: in `sessionStorage` for this tab, in `localStorage` for this browser. */
export function slot(area: 'sessionStorage' | 'localStorage', name: string): Slot {
  const key = `reverie.${name}`;
  return {
    get() {
      if (refused.has(key)) return refused.get(key) ?? null;
      try {
        return window[area].getItem(key);
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, value);
        refused.delete(key);
      } catch {
        refused.set(key, value);
      }
    },
  };
}

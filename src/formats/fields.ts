/** A JSON object from a file that somebody else wrote: any field may be missing or of another type. */
export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A string as it is, and any other value as JSON. */
export const spelled = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

export const isAbsent = (value: unknown): boolean => value === undefined || value === null || value === '';

/** The value of a JSON text, or undefined when it is not one. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

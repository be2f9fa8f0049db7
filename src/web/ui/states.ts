import { RequestError } from '../api/client.js';
import { type Child, fill, h, type Tone } from './dom.js';

/** Leaving a view aborts its requests, which is nobody's fault. */
const isAbort = (error: unknown): boolean => error instanceof DOMException && error.name === 'AbortError';

export const loading = (text = 'Loading…'): HTMLElement =>
  h('p', { class: 'loading', role: 'status' }, h('span', { class: 'spinner', 'aria-hidden': 'true' }), text);

export const empty = (title: string, ...rest: Child[]): HTMLElement =>
  h('div', 'empty', h('p', 'empty-title', title), rest);

export const notice = (tone: Tone, title: string, ...rest: Child[]): HTMLElement =>
  h('div', { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : null }, h('strong', {}, title), rest);

export function failure(error: unknown, retry?: () => void): Child {
  if (isAbort(error)) return null;
  const status = error instanceof RequestError ? error.status : undefined;
  const title = { 0: 'No connection', 403: 'Not allowed', 404: 'Not found' }[status ?? -1] ?? 'That did not work';
  return notice(
    'bad',
    title,
    h('p', {}, error instanceof Error ? error.message : `${error}`),
    retry && status !== 404 && h('button', { type: 'button', onclick: retry }, 'Try again'),
  );
}

/** An element that shows a spinner, then what `load` gives, or its error with a way to try again. */
export function awaited(load: () => Promise<Child>): HTMLElement {
  const element = h('div');
  const run = (): void => {
    fill(element, loading());
    load().then(
      (content) => fill(element, content),
      (error) => fill(element, failure(error, run)),
    );
  };
  run();
  return element;
}

/** Runs what a button asked for once at a time, and shows its error in `errors`. */
export async function whileBusy(button: HTMLElement, errors: Element, work: () => Promise<unknown>): Promise<void> {
  if (button.ariaBusy === 'true') return;
  // Unlike `disabled`, this keeps the keyboard's focus on the button.
  button.ariaBusy = 'true';
  fill(errors);
  try {
    await work();
  } catch (error) {
    fill(errors, failure(error));
  } finally {
    button.ariaBusy = null;
  }
}

export function actionButton(
  label: Child,
  style: string,
  errors: Element,
  work: () => Promise<unknown>,
): HTMLButtonElement {
  const button = h('button', { type: 'button', class: style, onclick: () => whileBusy(button, errors, work) }, label);
  return button;
}

import { piecesOf, spelledOut } from './hidden-text.js';

export type Child = Node | string | false | null | undefined | Child[];

type Listeners = { [Type in keyof HTMLElementEventMap as `on${Type}`]?: (event: HTMLElementEventMap[Type]) => void };
type Attributes = Listeners & Record<string, unknown>;

function nodesOf(child: Child): Node[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (!child) return [];
  if (typeof child !== 'string') return [child];
  return piecesOf(child).map(({ text, hidden }) =>
    hidden
      ? h('span', { class: 'hidden-character', title: 'Invisible in the original text' }, text)
      : document.createTextNode(text),
  );
}

/** Replaces an element's children. Strings become text nodes: nothing on this page is ever parsed as markup. */
export function fill(element: Element, ...children: Child[]): void {
  const fragment = document.createDocumentFragment();
  for (const node of nodesOf(children)) fragment.append(node);
  element.replaceChildren(fragment);
}

/** Makes an element. The attributes may be shortened to a class name. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as EventListener);
    else if (value === true) element.setAttribute(name, '');
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, spelledOut(`${value}`));
  }
  fill(element, children);
  return element;
}

export const link = (href: string, ...children: Child[]): HTMLAnchorElement => h('a', { href }, children);

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'accent';

export const badge = (text: string, tone: Tone = 'plain', title?: string): HTMLElement =>
  h('span', { class: `badge ${tone}`, title }, text);

/** Facts on one line, with a dot between them. */
export const facts = (...items: Child[]): HTMLElement =>
  h(
    'span',
    'facts',
    items.filter(Boolean).map((item) => h('span', {}, item)),
  );

/** Tells a screen reader what just happened. */
export function announce(message: string): void {
  const region = document.getElementById('announcements');
  if (region) region.textContent = message;
}

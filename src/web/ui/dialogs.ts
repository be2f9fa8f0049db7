import { type Child, h } from './dom.js';

function show(style: string, label: string, ...children: Child[]): HTMLDialogElement {
  const dialog = h('dialog', { class: style, 'aria-label': label, onclose: () => dialog.remove() }, children);
  // Only a press on the backdrop has the dialog itself as its target.
  dialog.addEventListener('mousedown', (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A panel over the page, so that looking something up does not lose the reviewer's place. */
export function openDrawer(title: string, body: Child): void {
  const close = h('button', { type: 'button', onclick: () => dialog.close() }, 'Close');
  const dialog = show(
    'drawer',
    title,
    h('header', {}, h('h2', {}, title), close),
    h('div', { class: 'drawer-body', tabindex: 0, autofocus: true }, body),
  );
}

export function confirmed(title: string, explanation: string, verb: string): Promise<boolean> {
  const buttons = h(
    'div',
    'buttons',
    h('button', { value: '' }, 'Go back'),
    h('button', { value: 'yes', class: 'danger' }, verb),
  );
  const dialog = show(
    'confirm',
    title,
    h('form', { method: 'dialog' }, h('h2', {}, title), h('p', {}, explanation), buttons),
  );
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes')));
}

export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

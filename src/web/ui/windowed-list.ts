import { fill, h } from './dom.js';

const BLOCK_ROWS = 20;
const MARGIN = '1200px 0px';

export interface WindowedList<Row> {
  element: HTMLElement;
  setRows(rows: readonly Row[]): void;
  /** Puts a row in the document, wherever the window is, and returns its element. */
  mount(index: number): HTMLElement | undefined;
}

/**
 * A list that keeps in the document only the blocks of rows near the screen. The others are empty boxes of their last
 * known height, so rows may have any height and the browser's own scrolling does the rest.
 */
export function windowedList<Row>(
  render: (row: Row) => HTMLElement,
  guessHeight: (row: Row) => number,
): WindowedList<Row> {
  const element = h('div', 'windowed');
  let blocks = new Map<Element, readonly Row[]>();
  let observer: IntersectionObserver | undefined;

  function expand(block: HTMLElement): void {
    if (block.childElementCount > 0) return;
    fill(block, blocks.get(block)?.map(render));
    block.style.height = '';
  }

  function collapse(block: HTMLElement): void {
    if (block.childElementCount === 0 || block.contains(document.activeElement)) return;
    block.style.height = `${block.getBoundingClientRect().height}px`;
    fill(block);
  }

  function observe(): void {
    observer?.disconnect();
    observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) (isIntersecting ? expand : collapse)(target as HTMLElement);
      },
      // The margin only counts from the element that scrolls.
      { root: element.closest('.drawer-body'), rootMargin: MARGIN },
    );
    for (const block of blocks.keys()) observer.observe(block);
  }

  function mount(index: number): HTMLElement | undefined {
    const block = element.children[Math.floor(index / BLOCK_ROWS)] as HTMLElement | undefined;
    if (block) expand(block);
    return block?.children[index % BLOCK_ROWS] as HTMLElement | undefined;
  }

  function setRows(rows: readonly Row[]): void {
    blocks = new Map();
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const block = h('div');
      const part = rows.slice(start, start + BLOCK_ROWS);
      block.style.height = `${part.reduce((height, row) => height + guessHeight(row), 0)}px`;
      blocks.set(block, part);
    }
    fill(element, [...blocks.keys()]);
    mount(0);
    // By the next frame the caller has put the list in its place.
    requestAnimationFrame(observe);
  }

  return { element, setRows, mount };
}

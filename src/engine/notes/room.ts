/**
 * Finds the file that has room for each further text: `/a.md`, then `/a-2.md` and so on. `bytesAt` gives a file's
 * present size, or Infinity where nothing can be appended.
 */
export function createRoomFinder(
  memoryBytes: number,
  bytesAt: (path: string) => number,
): (path: string, text: string) => string {
  const used = new Map<string, number>();
  // Leaves room for a header, and for what agents write before the promote.
  const capacity = memoryBytes * 0.9;
  return (wanted, text) => {
    const needed = Buffer.byteLength(text) + 8;
    for (let part = 1; ; part += 1) {
      const path = part === 1 ? wanted : wanted.replace(/(\.[^./]+)?$/, `-${part}$1`);
      const bytes = used.get(path) ?? bytesAt(path);
      used.set(path, bytes);
      if (bytes > 0 && bytes + needed > capacity) continue;
      used.set(path, bytes + needed);
      return path;
    }
  };
}

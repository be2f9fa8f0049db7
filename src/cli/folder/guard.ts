import { join } from 'node:path';
import { pathFault } from '../../domain/paths.js';
import { entriesOf, type Folder } from './read.js';

/** A path's name on disk, or why it must not be written. */
export type Placement = { name: string; fault?: undefined } | { fault: string };

const NAME_BYTES = 255;
const NOT_ON_WINDOWS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Names that are equal in this form are one file on some file system, if not on this one. */
const folded = (name: string): string => name.normalize('NFD').toUpperCase().toLowerCase();

/**
 * Returns a function that finds where a memory belongs in the folder. It looks at the disk afresh, follows no link,
 * and remembers its answers, so that two new paths cannot claim one name either.
 */
export function createGuard(folder: Folder): (path: string) => Promise<Placement> {
  type Entry = { name: string; kind: 'file' | 'folder' | 'other' };
  const listings = new Map<string, Map<string, Entry[]>>();

  async function listingOf(parent: string): Promise<Map<string, Entry[]>> {
    const known = listings.get(parent);
    if (known) return known;
    const listing = new Map<string, Entry[]>();
    for (const entry of await entriesOf(join(folder.root, parent))) {
      const kind = entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other';
      listing.set(folded(entry.name), [...(listing.get(folded(entry.name)) ?? []), { name: entry.name, kind }]);
    }
    listings.set(parent, listing);
    return listing;
  }

  return async (path) => {
    const fault = pathFault(path);
    if (fault) return { fault: `its path ${fault}` };
    const segments = path.slice(1).split('/');
    let name = '';
    for (const [depth, segment] of segments.entries()) {
      const here = `${name}/${segment}`.normalize('NFC');
      const nameFault = folder.leftAlone.get(here) ?? segmentFault(segment);
      if (nameFault) return { fault: `${here === path ? 'it' : here.slice(1)} ${nameFault}` };

      const kind = depth === segments.length - 1 ? 'file' : 'folder';
      const listing = await listingOf(name);
      const alike = listing.get(folded(segment)) ?? [{ name: segment, kind }];
      listing.set(folded(segment), alike);
      const entry = alike.find((candidate) => candidate.name.normalize('NFC') === segment);
      if (!entry) return { fault: `${here.slice(1)} differs only in case from ${alike[0]?.name}` };
      if (entry.kind !== kind) return { fault: `${here.slice(1)} is there, and is not a plain ${kind}` };
      name += `/${entry.name}`;
    }
    return { name };
  };
}

function segmentFault(segment: string): string | null {
  // Hidden files are not memory, and some of them, like .git/hooks, get run.
  if (segment.startsWith('.')) return 'is hidden';
  if (Buffer.byteLength(segment) > NAME_BYTES) return `has a name of more than ${NAME_BYTES} bytes`;
  if (segment.includes('\\')) return 'has a backslash in its name';
  return process.platform === 'win32' && NOT_ON_WINDOWS.test(segment) ? 'has a name that Windows refuses' : null;
}

import { createHash, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

type Release = () => Promise<void>;

const TRIES = 8;
/** macOS allows a socket's path 103 bytes, and the name takes 22 of them. */
const LONGEST_FOLDER_BYTES = 80;

/**
 * Keeps other processes out of a folder. The lock is a listening socket, which the system closes however the process
 * ends. A pid file would not do: pids are reused, and two containers on one volume are both process 1.
 */
export async function lockFolder(folder: string): Promise<Release> {
  const attempt = process.platform === 'win32' ? tryPipe : trySocket;
  for (let tries = 0; tries < TRIES; tries++) {
    const release = await attempt(folder);
    if (release) return release;
    // Two processes that start together see each other and both stand back.
    await setTimeout(randomInt(10, 150));
  }
  throw new Error(
    `${folder} is in use by another Reverie process. Stop that one, or set REVERIE_DATA_DIR to another folder.`,
  );
}

/** Each contender listens first and looks for rivals second, so of any two at least one sees the other. */
function trySocket(folder: string): Promise<Release | null> {
  return withShortPath(folder, async (path) => {
    const own = `lock-${randomBytes(6).toString('hex')}.sock`;
    const server = await listen(join(path, own));
    const release: Release = async () => {
      server.close();
      await rm(join(folder, own), { force: true });
    };
    const sockets = (await readdir(folder)).filter((name) => /^lock-\w+\.sock$/.test(name));
    const rivals = sockets.filter((name) => name !== own);
    const answers = await Promise.all(rivals.map((name) => isListening(join(path, name))));
    if (answers.includes(true) || !sockets.includes(own)) {
      await release();
      return null;
    }
    await Promise.all(rivals.map((name) => rm(join(folder, name), { force: true })));
    return release;
  });
}

async function tryPipe(folder: string): Promise<Release | null> {
  const name = createHash('sha256').update((await realpath(folder)).toLowerCase());
  try {
    const server = await listen(`\\\\.\\pipe\\reverie-${name.digest('hex')}`);
    return async () => void server.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return null;
    throw error;
  }
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(path);
  await once(server, 'listening');
  return server.unref();
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    // Any other failure, such as the full backlog of a frozen process, does not prove that the owner is gone.
    return !['ECONNREFUSED', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    socket.destroy();
  }
}

async function withShortPath<Result>(folder: string, use: (path: string) => Promise<Result>): Promise<Result> {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER_BYTES) return use(folder);
  // TMPDIR may itself be too long.
  const holder = await mkdtemp('/tmp/reverie-');
  try {
    await symlink(folder, join(holder, 'data'));
    return await use(join(holder, 'data'));
  } finally {
    await rm(holder, { recursive: true, force: true });
  }
}

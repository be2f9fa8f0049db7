import { mkdirSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { claudeName, findProject, memoryFolderOf } from '../../src/cli/project.js';
import { discoverTranscripts } from '../../src/cli/transcripts/discover.js';
import { claudeTranscript, codexRollout, cursorTranscript, scratchHome, writeFiles } from './scratch.js';

afterEach(() => vi.unstubAllEnvs());

function homeWithSettings() {
  const scratch = scratchHome();
  const [claudeHome, codexHome] = [join(scratch.home, 'my-claude'), join(scratch.home, 'my-codex')];
  vi.stubEnv('HOME', scratch.home);
  vi.stubEnv('CLAUDE_CONFIG_DIR', claudeHome);
  vi.stubEnv('CODEX_HOME', codexHome);
  return { ...scratch, claudeHome, codexHome };
}

describe('finding a project’s files', () => {
  test('takes its subfolders and worktrees, but no neighbour, nested repository or sub-agent', async () => {
    const { home, project, claudeHome, codexHome } = homeWithSettings();
    const [api, nested, neighbour] = [join(project, 'api'), join(project, 'vendor'), `${project}-admin`];
    const worktree = join(home, 'trees', 'fix');
    mkdirSync(api);
    mkdirSync(join(nested, '.git'), { recursive: true });
    writeFiles(project, {
      '.git/worktrees/fix/gitdir': `${worktree}/.git\n`,
      '.git/worktrees/fix/commondir': '../..\n',
    });
    writeFiles(worktree, { '.git': `gitdir: ${project}/.git/worktrees/fix\n` });
    for (const [name, cwd] of Object.entries({ root: project, api, worktree, nested, neighbour })) {
      writeFiles(claudeHome, { [`projects/${claudeName(cwd)}/${name}.jsonl`]: claudeTranscript(name, cwd, ['Hi']) });
      writeFiles(codexHome, { [`sessions/2026/03/05/rollout-${name}.jsonl`]: codexRollout(name, cwd, 'Hi') });
    }
    const cursor = `.cursor/projects/${project.slice(1).replace(/[^a-zA-Z0-9]+/g, '-')}/agent-transcripts/chat`;
    writeFiles(home, {
      [`${cursor}/chat.jsonl`]: cursorTranscript('Hi'),
      [`${cursor}/subagents/helper.jsonl`]: cursorTranscript('Look around'),
      [`my-claude/projects/${claudeName(project)}/agent-1.jsonl`]: claudeTranscript('root', project, ['Look around']),
      'my-codex/sessions/2026/03/05/rollout-sub.jsonl': codexRollout('sub', project, 'Look', { subagent: 'review' }),
    });
    utimesSync(join(home, cursor, 'chat.jsonl'), new Date('2100-01-01'), new Date('2100-01-01'));

    for (const cwd of [project, api, worktree]) {
      const found = await findProject(cwd);
      const names = (await discoverTranscripts(found)).map((file) => basename(file.path, '.jsonl'));
      expect(names[0]).toBe('chat');
      expect(names.sort()).toEqual([
        'api',
        'chat',
        'rollout-api',
        'rollout-root',
        'rollout-worktree',
        'root',
        'worktree',
      ]);
      expect(await memoryFolderOf(found)).toBe(join(claudeHome, 'projects', claudeName(project), 'memory'));
    }
  });

  test('follows autoMemoryDirectory in the user’s settings, and not in the project’s', async () => {
    const { home, project, claudeHome } = homeWithSettings();
    writeFiles(claudeHome, { 'settings.json': '{"autoMemoryDirectory": "~/notes"}' });
    writeFiles(project, { '.claude/settings.json': '{"autoMemoryDirectory": "~/other"}' });
    expect(await memoryFolderOf(await findProject(project))).toBe(join(home, 'notes'));
  });
});

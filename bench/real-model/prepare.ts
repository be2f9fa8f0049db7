// Fetches what a run needs into .cache/real-model, once.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CACHE = fileURLToPath(new URL('../../.cache/real-model', import.meta.url));
const CONVERTER = fileURLToPath(new URL('convert.py', import.meta.url));
const PYTHON_PACKAGES = ['gguf~=0.19', 'huggingface_hub', 'numpy', 'safetensors'];

const isInstalled = (command: string) => !spawnSync(command, ['--version']).error;

function run(command: string, args: string[], env: Record<string, string> = {}) {
  const { error, status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], env: { ...env, ...process.env } });
  if (error) throw new Error(`${command} is needed, and could not be started. Install it, then run this again.`);
  if (status !== 0) throw new Error(`"${command} ${args.join(' ')}" failed. Its output is above.`);
}

/** The path of `llama-server`: the user's own, else conda-forge's. */
export function prepareServer(): string {
  if (isInstalled('llama-server')) return 'llama-server';
  const prefix = join(CACHE, 'llama');
  const server = join(prefix, 'bin', 'llama-server');
  if (existsSync(server)) return server;
  if (!isInstalled('micromamba')) throw new Error("Put llama.cpp's llama-server, or micromamba, on the PATH.");
  mkdirSync(CACHE, { recursive: true });
  run('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'llama.cpp=*=cpu*']);
  return server;
}

/** The path of a model as GGUF. `model` is such a path already, or a repository on Hugging Face. */
export function prepareModel(model: string): string {
  const file = model.endsWith('.gguf') ? model : join(CACHE, `${basename(model)}.gguf`);
  if (existsSync(file)) return file;
  if (file === model) throw new Error(`There is no file ${model}.`);

  console.error(`Downloading and converting ${model}.`);
  const python = join(CACHE, 'python', 'bin', 'python');
  if (!existsSync(python)) run('python3', ['-m', 'venv', join(CACHE, 'python')]);
  run(python, ['-m', 'pip', 'install', '-q', ...PYTHON_PACKAGES]);
  run(python, [CONVERTER, model, `${file}.part`], { HF_HUB_CACHE: join(CACHE, 'downloads') });
  renameSync(`${file}.part`, file);
  return file;
}

import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { MAIN_PATH } from './main-path.js';

/** Starts the built `coref serve` on a free loopback port, and waits until it listens. */
export async function spawnServer(flags: readonly string[]): Promise<{ url: string; child: ChildProcess }> {
  const child = spawn(process.execPath, [MAIN_PATH, 'serve', '--port', '0', ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for await (const line of createInterface(child.stdout)) return { url: line.replace('Listening on ', ''), child };
  throw new Error('coref serve exited before it listened');
}

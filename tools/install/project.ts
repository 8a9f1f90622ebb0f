import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** An empty npm project in a temporary directory. */
export class Project {
  readonly directory: string;

  constructor(
    parent: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.directory = mkdtempSync(join(parent, 'project-'));
    this.writeFile('package.json', '{ "private": true }');
  }

  writeFile(name: string, text: string): string {
    writeFileSync(join(this.directory, name), text);
    return name;
  }

  /** Returns a command's stdout, or throws with its output. `node` is put first on its `PATH`. */
  async runCommand([program, ...args]: readonly string[], node = process.execPath): Promise<string> {
    const env = { ...this.env, PATH: [dirname(node), this.env.PATH].join(delimiter) };
    return (await promisify(execFile)(program, args, { cwd: this.directory, env, maxBuffer: 2 ** 26 })).stdout;
  }
}

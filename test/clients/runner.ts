import { execFileSync, spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { findCommand } from '../../src/base/process/search-path.js';
import { folderWith, newFolder, textIn } from '../support/folders.js';

/**
 * Runs the script steps of a GitHub job as its runner does: in bash, with the runner's files for outputs, PATH and the
 * summary. `context` gives the value of each expression that a step's `env` may hold.
 */
export class Runner {
  readonly temp = newFolder();
  readonly #files = folderWith({ summary: '', path: '' });
  readonly #home = newFolder();
  log = '';

  constructor(
    readonly workspace,
    readonly env,
    readonly context,
  ) {}

  get summary() {
    return textIn(this.#files, 'summary');
  }

  expand(text) {
    return String(text).replace(/\$\{\{ (.+?) \}\}/g, (_, expression) => {
      if (expression === 'runner.temp') return this.temp;
      if (!(expression in this.context) && !expression.startsWith('steps.'))
        throw new Error(`No value for ${expression}`);
      return this.context[expression] ?? '';
    });
  }

  /** Gives the exit code. */
  run({ id, run, env = {} }) {
    folderWith({ output: '', script: run }, this.#files);
    const [output, script, path, summary] = ['output', 'script', 'path', 'summary'].map((name) =>
      join(this.#files, name),
    );
    const declared = Object.entries({ ...this.env, ...env }).map(([name, value]) => [name, this.expand(value)]);
    const { status, stdout, stderr } = spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', script], {
      cwd: this.workspace,
      encoding: 'utf8',
      env: {
        ...Object.fromEntries(declared),
        PATH: textIn(path).replaceAll('\n', delimiter) + (this.env.PATH ?? process.env.PATH),
        HOME: this.#home,
        PLUGPORT_CACHE: process.env.PLUGPORT_CACHE,
        RUNNER_TEMP: this.temp,
        GITHUB_OUTPUT: output,
        GITHUB_PATH: path,
        GITHUB_STEP_SUMMARY: summary,
      },
    });
    this.log += stdout + stderr;
    for (const [, name, line, , lines] of textIn(output).matchAll(/^(\w+)(?:=(.*)|<<(\w+)\n([\s\S]*?)\n\3)$/gm)) {
      this.context[`steps.${id}.outputs.${name}`] = line ?? lines;
    }
    return status;
  }
}

export function missingCommand(...commands) {
  const absent = commands.find((command) => !findCommand([command], process.env.PATH));
  return absent && `${absent} is not on PATH`;
}

export const tool = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { escapeRegExp } from '../../src/base/text/words.js';
import { projectRoot, textIn } from './folders.js';

/** The commands of a page's `console` blocks, each with the lines that the page shows as its output. */
export function examplesIn(page) {
  const blocks = [...textIn(projectRoot, page).matchAll(/^```console\n([\s\S]*?)^```/gm)];
  return blocks
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((example) => {
      const [command, ...shown] = example.trimEnd().split('\n');
      return { command, shown };
    });
}

/** A line of only `…` stands for any lines, and `…` in a line for any text. */
export function patternOf(shown) {
  const lines = shown.map((line) =>
    line === '…' ? '(?:.*\\n)*' : `${line.split('…').map(escapeRegExp).join('.*')}\\n`,
  );
  return new RegExp(`^${lines.join('')}$`);
}

/**
 * Runs a page's examples in a shell, and expects the output that it shows. A command must fail exactly when the page
 * ends its output with ✗. `instead` does the work of a command that needs the network, and `wrap` isolates the others.
 */
export function playExamples(page, { cwd, env, instead = {}, wrap = (commandLine) => commandLine }) {
  const examples = examplesIn(page);
  expect(examples).not.toEqual([]);
  let folder = cwd;
  for (const { command, shown } of examples) {
    if (instead[command]) {
      instead[command](folder);
      continue;
    }
    const [program, ...args] = wrap(['sh', '-c', `${command} 2>&1; status=$?; printf %s "$PWD" >&3; exit $status`]);
    const stdio = ['ignore', 'pipe', 'pipe', 'pipe'];
    const { status, stdout, stderr, output } = spawnSync(program, args, { cwd: folder, env, stdio, encoding: 'utf8' });
    const told = `$ ${command}\n${stdout}${stderr}`;
    expect(status, told).toBe(shown.at(-1)?.startsWith('✗') ? 1 : 0);
    expect(stdout, told).toMatch(patternOf(shown));
    folder = output[3];
  }
}

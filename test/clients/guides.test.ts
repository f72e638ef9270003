import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';
import { BIN } from '../support/cli.js';
import { newFolder, projectRoot } from '../support/folders.js';
import { playExamples } from '../support/manual.js';
import { copyPackages } from '../support/packages.js';
import { describeClient } from './harness.js';

describeClient('codex', () => {
  test.each(readdirSync(join(projectRoot, 'docs/guides')))(
    'the examples in %s give the output that it shows',
    (page) => {
      const [cwd, HOME, bin] = [newFolder(), newFolder(), newFolder()];
      for (const folder of ['examples/notes', 'golden/from-claude-code/legacy'])
        cpSync(join(projectRoot, folder), join(cwd, folder), { recursive: true });
      symlinkSync(BIN, join(bin, 'plugport'));
      const env = { ...process.env, HOME, NO_COLOR: '1', PATH: bin + delimiter + process.env.PATH };
      playExamples(`docs/guides/${page}`, { cwd, env, instead: { 'npm install': copyPackages } });
    },
  );
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findFrontmatter, parseFrontmatter } from '../../src/base/text/frontmatter.js';
import { quickFields } from '../../src/base/text/quick-yaml.js';
import { pathsIn, textIn } from '../support/folders.js';
import { describeShared, shared } from '../support/shared.js';

describeShared('the frontmatter of the corpus', () => {
  test('is mostly taken by the quick parser, and reads the same in the full one', () => {
    const corpus = join(shared, 'corpus');
    const texts = pathsIn(corpus)
      .flatMap((path) => (/\.mdc?$/.test(path) ? textIn(corpus, path) : []))
      .filter(findFrontmatter);
    const taken = texts.filter((text) =>
      quickFields(text.slice(findFrontmatter(text).start, findFrontmatter(text).end)),
    );
    // Naming a version of YAML asks for the full parser.
    for (const text of taken) expect(parseFrontmatter(text)).toEqual(parseFrontmatter(text, '1.2'));
    expect(taken.length / texts.length).toBeGreaterThan(0.7);
  });
});

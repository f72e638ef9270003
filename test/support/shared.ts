import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, test } from 'vitest';
import { projectRoot } from './folders.js';

/** Reference material beside the checkout: the standard, its conformance plugins, and a corpus of real plugins. */
export const shared = resolve(projectRoot, '../shared');

/** Declares tests that need something. Without it they are skipped with the reason, or fail in CI. */
export function describeUnless(obstacle, title, declareTests) {
  describe(title, () => {
    if (!obstacle) return declareTests();
    if (process.env.CI !== 'true') return test('runs', ({ skip }) => skip(obstacle));
    test('runs', () => Promise.reject(new Error(obstacle)));
  });
}

export const sharedObstacle = existsSync(shared) ? undefined : '../shared is missing';
export const describeShared = (title, declareTests) => describeUnless(sharedObstacle, title, declareTests);

import type { ReleaseForm } from '../../src/pack/release-form.js';

export const release: ReleaseForm = {};

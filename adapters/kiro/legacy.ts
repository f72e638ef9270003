import type { LegacyFormat } from '../../src/convert/legacy-format.js';

export const legacy: LegacyFormat = {};

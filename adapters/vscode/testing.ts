import type { Adapter } from '../../src/adapter/index.js';
import { program } from './program.js';

export const testing: Pick<Adapter, 'program' | 'probe'> = { program, probe: () => import('./probe.js') };

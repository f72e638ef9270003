import type { Adapter } from '../../src/model/contract/adapter.js';
import { program } from './program.js';

export const testing: Pick<Adapter, 'program' | 'probe'> = { program, probe: () => import('./probe.js') };

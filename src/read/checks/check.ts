import type { Adapter } from '../../model/contract/adapter.js';
import type { Plugin } from '../../model/plugin.js';
import type { Reading } from '../document.js';

export interface Checking extends Reading {
  plugin: Plugin;
  adapters: readonly Adapter[];
}

/** Looks for one kind of thing that is valid and will not work. */
export type Check = (checking: Checking) => void;

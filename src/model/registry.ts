import type { Adapter } from './contract/adapter.js';

type Registry = readonly Adapter[];

export const adapterFor = (adapters: Registry, target: string | undefined) => adapters.find(({ id }) => id === target);

export const idsOf = (adapters: Registry) => adapters.map(({ id }) => id);

/** The adapters that have a bundle of their own. */
export const withoutAliases = (adapters: Registry) => adapters.filter(({ aliasOf }) => !aliasOf);

/** Where the clients keep their own manifests in a plugin. */
export const manifestPaths = (adapters: Registry) => adapters.flatMap(({ dialect }) => dialect?.manifests ?? []);

/** Where the clients look for a catalog. */
export const catalogPaths = (adapters: Registry) => adapters.flatMap(({ catalog }) => catalog?.readFrom ?? []);

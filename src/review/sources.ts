import type { Adapter } from '../model/adapter.js';
import type { LoadedSource } from '../source/load.js';
import { withPlugins } from '../source/load.js';
import type { SourceOptions, SourceOrigin } from '../source/open.js';
import { openSource } from '../source/open.js';

export interface ReviewedSource extends LoadedSource {
  origin: SourceOrigin;
}

/** Loads any source, and keeps its files readable while `use` runs. */
export async function withReviewedSource<T>(
  adapters: readonly Adapter[],
  options: SourceOptions,
  use: (source: ReviewedSource) => T | Promise<T>,
): Promise<T> {
  const { folder, origin, diagnostics, close } = await openSource(options);
  try {
    return await withPlugins(adapters, { source: folder, all: options.all, plugin: options.plugin }, (source) =>
      use({ ...source, origin, diagnostics: [...diagnostics, ...source.diagnostics] }),
    );
  } finally {
    close();
  }
}

import { ADAPTERS } from '../../adapters/index.js';
import { formatJson } from '../../src/base/text/json.js';
import { emitBundles } from '../../src/emit/bundles.js';
import * as plugport from '../../src/index.js';
import { withPlugins } from '../../src/read/load.js';
import { capabilityPlan } from '../../src/review/plan.js';
import { SAMPLES } from './samples.js';

/** Reads a source with every reader and emits every bundle, in memory. A fault in it must be a diagnostic. */
export async function exercise(source) {
  await plugport.check({ source });
  await plugport.convert({ source, dryRun: true });
  return withPlugins(ADAPTERS, { source }, ({ plugins }) =>
    plugins.map((loaded) => ({
      ...loaded,
      bundles: emitBundles(ADAPTERS, loaded, { targets: ['all'] }),
      plan: loaded.plugin && capabilityPlan(loaded.plugin, ADAPTERS),
    })),
  );
}

/** The path of every value inside a JSON value. */
export function nodePaths(value, at = []) {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [at, ...children.flatMap(([key, child]) => (child === undefined ? [] : nodePaths(child, [...at, key])))];
}

/** A copy of a JSON value in which `change` has replaced the `[key, value]` at a path. */
export function replaced(value, [step, ...rest], change) {
  if (step === undefined) return change('', value)[1];
  const entries = Object.entries(value).map(([key, child]) => {
    if (key !== step) return [key, child];
    return rest.length === 0 ? change(key, child) : [key, replaced(child, rest, change)];
  });
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** Every place in the samples' JSON files. */
export const JSON_PLACES = Object.entries(SAMPLES).flatMap(([sample, files]) =>
  Object.entries(files).flatMap(([file, content]) =>
    typeof content === 'object' ? nodePaths(content).map((at) => ({ sample, file, at })) : [],
  ),
);

export function withChange({ sample, file, at }, change) {
  return { ...SAMPLES[sample], [file]: formatJson(replaced(SAMPLES[sample][file], at, change)) };
}

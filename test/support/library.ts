import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as plugport from '../../src/index.js';
import { folderWith, jsonIn, newFolder, pathsIn, textIn } from './folders.js';
import { pluginFolder } from './plugins.js';

export async function checked(plugin, options = {}) {
  const source = typeof plugin === 'string' ? plugin : pluginFolder(plugin);
  return (await plugport.check({ source, ...options })).plugins[0];
}

/** Builds one plugin for one target. Gives the target's report, and readers for its bundle. */
export async function built(target, plugin, options = {}) {
  const source = typeof plugin === 'string' ? plugin : pluginFolder(plugin);
  const report = await plugport.build({ source, targets: [target], out: join(newFolder(), 'out'), ...options });
  const [{ targets, diagnostics }] = report.plugins;
  if (!targets[target]) throw new Error(`Nothing was built: ${JSON.stringify(diagnostics)}`);
  const folder = resolve(targets[target].path);
  return {
    ...targets[target],
    ok: report.ok,
    diagnostics,
    folder,
    paths: pathsIn(folder),
    text: (path) => textIn(folder, path),
    json: (path) => jsonIn(folder, path),
  };
}

/** Converts one plugin. Gives its report, and readers for the package. */
export async function converted(files, options = {}) {
  const [source, folder] = [typeof files === 'string' ? files : folderWith(files), join(newFolder(), 'out')];
  const report = await plugport.convert({ source, out: folder, ...options });
  const [{ targets, ...plugin }] = report.plugins;
  const json = (path) => jsonIn(folder, path);
  return {
    ...plugin,
    ...targets.portable,
    ok: report.ok,
    source,
    folder,
    json,
    text: (path) => textIn(folder, path),
    paths: () => pathsIn(folder),
    settings: () => json('plugin.json').extensions?.['dev.plugport'],
    mcp: () => (existsSync(join(folder, 'mcp.json')) ? json('mcp.json').mcpServers : {}),
  };
}

import packageJson from '../../../package.json' with { type: 'json' };
import { jsonFile, type PluginFile, textFile } from '../../base/tree/file.js';
import type { Settings } from '../../model/settings.js';
import type { ServerEntry } from '../../model/standard.js';
import remoteServer from './remote.ts.txt?raw';
import plainServer from './server.mjs?raw';
import pythonServer from './server.py?raw';
import typescriptServer from './server.ts.txt?raw';

/** One kind of server to start a plugin with. Each has the tool `greet`. */
export interface StarterTemplate {
  server: ServerEntry;
  files(plugin: string): Record<string, PluginFile>;
  settings?: Settings;
  /** For its `.gitignore`. */
  ignored?: readonly string[];
  next?: readonly string[];
}

export type TemplateName = 'plain' | 'typescript' | 'python' | 'remote';

const SDK = '@modelcontextprotocol/sdk';
const NODE_IGNORED = ['node_modules/', 'dist/', '.env'];
const NODE_FILES = ['/src/', '/package.json', '/package-lock.json', '/tsconfig.json'];

/** With the versions that plugport's own tests run. */
function nodeProject(name: string, source: string, scripts: object = {}): Record<string, PluginFile> {
  const { dependencies, devDependencies } = packageJson;
  const compilerOptions = {
    target: 'es2023',
    module: 'nodenext',
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    rootDir: 'src',
    outDir: 'dist',
  };
  return {
    'src/index.ts': textFile(source),
    'package.json': jsonFile({
      name,
      private: true,
      type: 'module',
      scripts: { build: 'tsc', ...scripts },
      dependencies: { [SDK]: dependencies[SDK], zod: devDependencies.zod },
      devDependencies: { '@types/node': devDependencies['@types/node'], typescript: devDependencies.typescript },
    }),
    'tsconfig.json': jsonFile({ compilerOptions, include: ['src'] }),
  };
}

export const TEMPLATES: Record<TemplateName, StarterTemplate> = {
  plain: {
    server: { type: 'stdio', command: 'node', args: ['${PLUGIN_ROOT}/server/index.mjs'] },
    files: () => ({ 'server/index.mjs': textFile(plainServer) }),
  },
  typescript: {
    server: { type: 'stdio', command: 'node', args: ['${PLUGIN_ROOT}/src/index.ts'] },
    files: (name) => nodeProject(name, typescriptServer),
    settings: { bundle: ['greeter'], exclude: ['/package-lock.json', '/tsconfig.json'] },
    ignored: NODE_IGNORED,
    next: ['npm install', 'plugport test'],
  },
  python: {
    server: { type: 'stdio', command: 'uv', args: ['run', '--script', '${PLUGIN_ROOT}/server.py'] },
    files: () => ({ 'server.py': textFile(pythonServer) }),
    ignored: ['.venv/', '__pycache__/', '.env'],
    next: ['plugport test --network'],
  },
  remote: {
    server: { type: 'streamable-http', url: 'http://127.0.0.1:3000/mcp' },
    files: (name) => nodeProject(name, remoteServer, { start: 'tsc && node dist/index.js' }),
    // The server is deployed, and no part of the plugin.
    settings: { exclude: NODE_FILES },
    ignored: NODE_IGNORED,
    next: ['npm install', 'npm start'],
  },
};

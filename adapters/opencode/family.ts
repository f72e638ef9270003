import type { Program } from '../../src/adapter/index.js';
import { program } from './program.js';

/** OpenCode, or a fork of it. `id` is also the name of its folders, and the start of its variables' names. */
export interface Relative {
  id: string;
  label: string;
  program: Program;
  /** The package that it installs for plugins to import. */
  pluginApi: string;
  /** Further variables that keep it quiet. */
  env?: Readonly<Record<string, string>>;
}

export const OPENCODE: Relative = { id: 'opencode', label: 'OpenCode', program, pluginApi: '@opencode-ai/plugin' };

export const variableOf = ({ id }: Relative, name: string) => `${id.toUpperCase()}_${name}`;

export const quietEnv = (client: Relative) => ({
  [variableOf(client, 'DISABLE_MODELS_FETCH')]: '1',
  [variableOf(client, 'DISABLE_AUTOUPDATE')]: '1',
  npm_config_offline: 'true',
  ...client.env,
});

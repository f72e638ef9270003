import { asObject, type Json, unlessEmpty } from '../../src/adapter/data.js';
import {
  CONFORMING,
  type Draft,
  type Layout,
  metadata,
  serverMap,
  type Traits,
  typedRemoteShape,
} from '../../src/adapter/index.js';
import { SHELL_VARIABLE, shellPlaceholder } from '../../src/adapter/layouts.js';
import { formats } from './formats.js';
import { ROOT } from './hooks.js';
import { skills } from './skills.js';

export const MANIFEST = 'gemini-extension.json';
export { ROOT };

// The default of a variable that nobody sets yields a `$` after expansion. Headers take one more pass, which `\$` survives.
const DOLLAR = '${PLUGPORT_UNSET:-$}';

/** The `settings` list that Gemini CLI and Qwen Code prompt for: the author's own entries, then the other inputs. */
export function settingsList({ inputs, fields }: Draft): Json[] | undefined {
  const written = Array.isArray(fields.settings) ? fields.settings : [];
  const generated = inputs
    .filter(({ name }) => !written.some((setting) => asObject(setting).envVar === name))
    .map(({ name, title, description, secret }) => ({
      name: title ?? name,
      description: description ?? name,
      envVar: name,
      sensitive: secret,
    }));
  return unlessEmpty([...written, ...generated]);
}

export const oauth: Traits['oauth'] = ({ clientId, scopes }) => ({ oauth: { enabled: true, clientId, scopes } });

export const layout: Layout = {
  id: 'gemini',
  portable: false,
  traits: {
    transports: CONFORMING.transports,
    root: ROOT,
    setsVariables: false,
    cwd: 'placeholder',
    project: true,
    oauth,
    rewrites: { args: SHELL_VARIABLE, env: /\$|%\w+%/, url: SHELL_VARIABLE, headers: /\$/ },
    escape: {
      url: (text) => text.replace(/\$(?=[{A-Za-z_])/g, () => DOLLAR),
      headers: (text) => text.replaceAll('$', () => `\\${DOLLAR}`),
    },
    // Wider than its own list of 31 names, since a needless launcher does no harm.
    blockedEnv:
      /^(?:(?:NODE|PYTHON|RUBY|PERL|JAVA|_JAVA|JDK|LD_|DYLD_|ELECTRON_|BASH_|ZDOT|LUA_|GEM_|DOTNET_STARTUP|COR(?:ECLR)?_)(?!_ENV$|UNBUFFERED$).*|CLASSPATH|ENV)$/i,
    toolNames: { prefix: (_, server) => `mcp_${server}_`, longest: 63, beyond: 'It cuts a longer name in the middle.' },
    inputs: { environment: 'withheld', asks: () => true, placeholder: shellPlaceholder },
    skills,
    parts: { dialects: ['gemini-cli'], kinds: ['command', 'agent', 'hook', 'rule', 'asset'], formats },
    keepsSymlinks: true,
    requiresVersion: true,
    illegalInName: /[^a-zA-Z0-9-]/g,
    actsOn:
      /^(?:gemini-extension\.json|GEMINI\.md|hooks\/hooks\.json|agents\/[^/]*\.md|(?:commands|policies)\/.*\.toml|skills\/SKILL\.md)$/,
  },
  write(draft) {
    draft.putJson(MANIFEST, {
      ...metadata(draft, { version: true, description: true }),
      ...draft.fields,
      settings: settingsList(draft),
      mcpServers: serverMap(draft.servers, { remote: typedRemoteShape }),
    });
  },
};

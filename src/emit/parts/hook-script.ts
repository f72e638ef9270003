import { mapValues, unlessEmpty } from '../../base/text/json.js';
import { sentenceList } from '../../base/text/words.js';
import { SESSION_VARIABLE } from '../../model/confinement.js';
import type { Draft } from '../../model/contract/draft.js';
import { folderSpellings, type HookFormat, type Surrounding } from '../../model/contract/hook-format.js';
import { degraded } from '../../model/ledger.js';
import { placeholdersFor } from '../../model/placeholders.js';
import type { Hook } from '../../model/vocabulary.js';
import { quotePaths, ShellText } from '../../read/parts/shell.js';

/** How the bridge passes each thing that a placeholder may stand for. */
export const BRIDGE_VARIABLES: Record<Surrounding, string> = {
  root: 'PLUGPORT_ROOT',
  data: 'PLUGPORT_DATA',
  project: 'PLUGPORT_PROJECT',
  session: SESSION_VARIABLE,
  separator: 'PLUGPORT_SEPARATOR',
};

/** A hook's script as the bridge starts it. Each placeholder becomes a variable, so that no value is ever parsed. */
export function scriptOf(draft: Draft, hook: Hook, guest: HookFormat) {
  const { plugin, context } = draft;
  const inputs = guest.input ? plugin.inputs.map((input) => ({ ...input, ...guest.input?.(input.name) })) : [];
  const variables = new Map<string, string>([
    ...placeholdersFor('root', context.adapters).map((text) => [text, BRIDGE_VARIABLES.root] as const),
    ...Object.entries(guest.placeholders ?? {}).map(([text, meaning]) => [text, BRIDGE_VARIABLES[meaning]] as const),
    ...Object.keys(guest.variables).map((name) => [`\${${name}}`, name] as const),
    ...inputs.map(({ placeholder = '', variable = '' }) => [placeholder, variable] as const),
  ]);

  const rewrite = (text: string, append: (before: ShellText, variable: string) => ShellText) =>
    text.split(/(\$\{[^{}]+\})/).reduce((before, piece) => {
      const variable = variables.get(piece);
      return variable ? append(before, variable) : before.append(piece);
    }, new ShellText()).text;
  const plain = (text: string) => rewrite(text, (before, variable) => before.append(`\${${variable}}`));
  const quoted = (text: string) =>
    rewrite(quotePaths(text, folderSpellings(guest)), (before, variable) => before.appendVariable(variable));

  const { command, args, windowsCommand, cwd, env, background } = hook;
  const script = {
    command: command && (args ? plain(command) : quoted(command)),
    args: args?.map(plain),
    windowsCommand:
      windowsCommand && rewrite(windowsCommand, (before, variable) => before.append(`\${env:${variable}}`)),
    cwd: cwd && plain(cwd),
    env: env && mapValues(env, plain),
    inputs: unlessEmpty(inputs.map(({ name, variable, default: fallback }) => ({ name, variable, default: fallback }))),
    background,
  };
  const asked = inputs.filter(({ ask }) => ask).map(({ name }) => name);
  const changes =
    asked.length > 0
      ? [degraded(`Its script gets ${sentenceList(asked)} only from the environment in ${draft.label}.`)]
      : [];
  return { script, changes };
}

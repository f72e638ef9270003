import { text } from 'node:stream/consumers';
import { printable } from '../../base/text/printable.js';
import { type SecretReport, secret } from '../../commands/secret.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { Run } from '../command.js';
import { renderFindings } from '../render/install.js';
import { askSecretly, blocks, canAsk, mark, table } from '../render/terminal.js';

export const run: Run<'secret'> = async (adapters, { action, words: [plugin, name, extra] }) => {
  if (action === 'list' && name === undefined) {
    const report = await secret(adapters, { action, plugin });
    return { report, render: () => blocks(renderFindings(report), listing(report)) };
  }
  if ((action !== 'set' && action !== 'remove') || plugin === undefined || name === undefined || extra !== undefined) {
    throw new PlugportError('usage', 'secret takes "set PLUGIN NAME", "remove PLUGIN NAME" or "list".', {
      hint:
        action === 'set'
          ? 'A value is never an argument: type it at the prompt, or pipe it in.'
          : 'Run `plugport secret --help`.',
    });
  }
  const value = async () =>
    canAsk() ? askSecretly(`${name} for ${plugin}`) : (await text(process.stdin)).replace(/\r?\n$/, '');
  const report = await secret(adapters, { action, plugin, name, value });
  const done =
    action === 'set' ? `Stored ${name} for ${plugin} in the keyring` : `Removed ${name} of ${plugin} from the keyring`;
  return { report, render: () => blocks(renderFindings(report), `${mark(true)} ${printable(done)}`) };
};

function listing({ secrets }: SecretReport): string {
  if (secrets.length === 0) return 'No secret is stored. To store one: plugport secret set <plugin> <name>';
  return table(
    ['Plugin', 'Secret'],
    secrets.map(({ plugin, name }) => [plugin, name].map(printable)),
  );
}

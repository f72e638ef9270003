import { didYouMean, quote } from '../../base/text/words.js';
import { type Place, within } from '../../model/diagnostics/diagnostic.js';
import { codeByRelativePath } from '../../model/references.js';
import { ROOT_PLACEHOLDER } from '../../model/standard.js';
import { SETTINGS_PLACE } from '../standard/settings.js';
import type { Check } from './check.js';

/** Settings that name a server which cannot use them, and so would do nothing. */
export const checkServerSettings: Check = ({ plugin: { servers, settings, files }, findings }) => {
  const check = (setting: string, name: string, place: Place, needs: 'local' | 'remote') => {
    const server = servers.find((each) => each.name === name);
    const fault = !server
      ? 'which is no server of the plugin'
      : (server.transport === 'stdio') !== (needs === 'local')
        ? `which is not a ${needs} server`
        : server.transport === 'stdio' && server.cwd && 'which has a "cwd" of its own';
    const hint = server
      ? undefined
      : didYouMean(
          name,
          servers.map((each) => each.name),
        );
    if (fault)
      findings.report('settings-invalid', place, `${quote(setting)} names ${quote(name)}, ${fault}.`, { hint });
  };
  for (const [index, name] of (settings.startInProject ?? []).entries())
    check('startInProject', name, within(SETTINGS_PLACE, 'startInProject', index), 'local');
  for (const name of Object.keys(settings.oauth ?? {}))
    check('oauth', name, { ...within(SETTINGS_PLACE, 'oauth', name), onKey: true }, 'remote');

  for (const server of servers.filter(({ name }) => settings.startInProject?.includes(name))) {
    const path = server.transport === 'stdio' && codeByRelativePath(server, files);
    const message = `Server ${quote(server.name)} will not start: it starts in the user's project, where the plugin's ${path} is not.`;
    if (path)
      findings.report('path-from-project', server.origin, message, { hint: `Write ${ROOT_PLACEHOLDER}/${path}.` });
  }
};

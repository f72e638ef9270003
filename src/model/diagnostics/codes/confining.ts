import { error, info, warning } from './define.js';

export const CONFINING_CODES = {
  'confinement-unavailable': error(
    'A plugin is to be confined, and this machine has nothing that can enforce a grant.',
    'Install bubblewrap on Linux, or srt on macOS.',
  ),
  'confinement-refused': error(
    'A client would start a program of the plugin that the wrapper cannot stand before.',
    "Leave this client out with --target, or ask the author to move the program into mcp.json or the plugin's hook file.",
  ),
  'grant-missing': warning('A confined plugin needs something that its grant lacks.', 'Add it to the policy.'),
  'grant-refused': warning(
    'The wrapper has refused a host or a tool.',
    'Add it to the policy, if you want to allow it.',
  ),
  'tools-hidden': info('A server has tools that the grant hides.', 'Add those that you want to the policy.'),
  'grant-not-enforced': warning(
    'A part of a grant does not hold for the installed plugin.',
    "Use the client's own list of allowed tools for a remote server.",
  ),
  'keyring-unavailable': error(
    'The system has no keyring that plugport can reach.',
    'On Linux, start a Secret Service such as GNOME Keyring. Or export the variable instead.',
  ),
  'secret-unknown': error(
    'The plugin has no secret input of this name, or none is stored.',
    'Run `plugport secret list`.',
  ),
  'secret-unused': warning(
    'Only a confined plugin gets its secrets from the keyring.',
    'Run `plugport update NAME --confine`.',
  ),
};

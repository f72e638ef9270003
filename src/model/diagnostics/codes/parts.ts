import { error, warning } from './define.js';

export const PART_CODES = {
  'guard-lost': warning(
    'A hook that can block an action is left out of a bundle, or cannot block in that client.',
    'Tell the users of this client, or accept the loss by listing the hook under "omit" in the target\'s overrides.',
  ),
  'hook-invalid': error(
    'The client that a hook is written for refuses it or the whole file that it stands in, or that file cannot be parsed.',
    'Correct the hook as the message says.',
  ),
  'hook-misread': warning(
    'A hook loads in the client that it is written for, and then never fires or does something else than it says.',
    "Use that client's own events, tool names and units.",
  ),
  'hook-script-unreachable': warning(
    "A hook's command starts a script that is missing, does not ship, cannot be run, or is looked for in the user's project.",
    "Ship the script, and name it from the client's placeholder for the plugin's folder.",
  ),
  'lsp-invalid': warning(
    'The client that a language server is written for refuses its entry or a field of it, or its file cannot be parsed.',
    'Correct the entry as the message says.',
  ),
  'lsp-unreachable': warning(
    "A language server needs a file that is missing, does not ship, cannot be run, or is looked for in the user's project.",
    "Ship the file, and name it from the client's placeholder for the plugin's folder.",
  ),
  'command-skill-clash': warning(
    'A command has the name of a skill, and a client keeps both in one list. The command is renamed there.',
    'Rename one of them, or list the command under "omit" in the target\'s overrides.',
  ),
  'part-misplaced': warning(
    'Hooks, servers, commands or agents lie where the plugin does not read them from, so no bundle loads them.',
    'Move them into the overlay of the client that they are written for.',
  ),
  'overlay-unknown': warning(
    'A folder in `dev.plugport/` has the name of no target, so no client gets what it holds.',
    'Name the folder after a target. `plugport targets` lists them.',
  ),
  'part-unreadable': warning(
    'A command or rule cannot be parsed, so no client gets it.',
    'Correct the file, and save it as UTF-8.',
  ),
};

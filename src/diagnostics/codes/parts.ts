import { warning } from './define.js';

export const PART_CODES = {
  'guard-lost': warning(
    'A hook that can block an action is left out of a bundle, or cannot block in that client.',
    'Tell the users of this client, or accept the loss by listing the hook under "omit" in the target\'s overrides.',
  ),
  'command-skill-clash': warning(
    'A command has the name of a skill, and a client keeps both in one list. The command is renamed there.',
    'Rename one of them, or list the command under "omit" in the target\'s overrides.',
  ),
  'part-unreadable': warning(
    'A command, agent, hook file or rule cannot be parsed, so no client gets it.',
    'Correct the file, and save it as UTF-8.',
  ),
};

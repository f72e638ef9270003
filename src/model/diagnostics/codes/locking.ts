import { error, info, warning } from './define.js';

export const LOCKING_CODES = {
  'lock-missing': error(
    'There is no lock file here or in a folder above.',
    'Make one with `plugport install <source> --save`.',
  ),
  'lock-invalid': error('The lock file cannot be read. Nothing is changed.', 'Correct it, or restore it from git.'),
  'lock-mismatch': error(
    'A source does not give the content that is locked. Nothing is changed.',
    'Find out why it has changed. To accept the new content, run `plugport update NAME --save`.',
  ),
  'lock-drift': error('This machine differs from the lock file.', 'Run `plugport sync`.'),
  'lock-conflict': error(
    'Two projects lock different versions of a plugin, and a client can hold only one.',
    'Lock the same version in both, or save it in both with --scope project.',
  ),
  'lock-not-portable': warning(
    'The lock file depends on a file outside the project, which a teammate may not have.',
    'Move it into the project, or name a server that the team can reach.',
  ),
  'lock-not-saved': warning(
    'A locked plugin was changed on this machine alone.',
    'Add --save, or go back with `plugport sync`.',
  ),
  'client-skipped': info(
    'A client does not get the plugin, since it has no project scope or is not here.',
    'To have the plugin there too, install it in user scope.',
  ),
  'project-gone': warning(
    'A plugin is installed for a project whose folder is gone.',
    "Run `plugport doctor --fix`, in the project's new folder if it has one.",
  ),
  'project-file-tracked': warning(
    "A client's settings file in the project is in git, so plugport cannot keep its entry out of a commit.",
    'Leave that change uncommitted, or use user scope.',
  ),
};

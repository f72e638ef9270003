import { error } from './define.js';

export const USAGE_CODES = {
  usage: error('The command line is wrong.', 'Run `plugport --help`.'),
  'unknown-target': error('No target has this name.', 'Run `plugport targets` to list them.'),
  'source-not-found': error(
    'The source does not exist, or is no folder, archive or repository.',
    "Name a plugin's folder, a zip or tar.gz, or a git repository.",
  ),
  'plugin-not-found': error('The source holds no plugin with the given name.', 'Pass one of the names listed.'),
  'duplicate-plugin': error(
    'Two plugins in one source have the same name, or names that a client cannot tell apart.',
    'Rename one of them, or name one folder as the source.',
  ),
  'catalog-invalid': error(
    "The source's catalog cannot be read, or an entry points at no folder inside the source.",
    'Correct the catalog, or pass --all to search the folders instead.',
  ),
  'limit-exceeded': error(
    'The input is past one of the limits in docs/security.md.',
    'List what the plugin needs under "files", or the rest under "exclude", in the plugport settings.',
  ),
  'output-refused': error(
    'The output folder holds files that plugport did not write, or holds the source.',
    'Choose a new or empty folder.',
  ),
  'output-stale': error('`build --check` found output that differs from a fresh build.', 'Run `plugport build`.'),
  'file-system-error': error('The system refused a read or a write.', 'Check the path and its permissions.'),
  'internal-error': error('A fault in plugport itself.', 'Please report it, with the command that you ran.'),
};

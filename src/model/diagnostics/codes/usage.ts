import { error, info, warning } from './define.js';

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
    'A file that plugport did not write is in the way, or the output folder holds the source.',
    'Choose a new or empty folder.',
  ),
  'generated-file-edited': warning(
    'A generated file was edited by hand, and a build replaces the edit. Git or `.plugport/kept/` holds it.',
    'Make the edit in the source.',
  ),
  'copy-kept': info(
    'plugport replaced a file that it cannot tell to be its own, and that git does not hold. It kept a copy.',
    'Delete the copies once you no longer need them.',
  ),
  'foreign-file-in-output': warning(
    'A bundle or a release holds a file that plugport did not write. It stays, and would be published with the rest.',
    'Move it into the source, or delete it.',
  ),
  'run-unfinished': error(
    'A run is changing the folder, or was killed while it did.',
    'Run that command again: it first undoes the half-made changes.',
  ),
  'output-stale': error('`build --check` found output that differs from a fresh build.', 'Run `plugport build`.'),
  'file-system-error': error('The system refused a read or a write.', 'Check the path and its permissions.'),
  'internal-error': error('A fault in plugport itself.', 'Please report it, with the command that you ran.'),
};

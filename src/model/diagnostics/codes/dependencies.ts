import { error, info, warning } from './define.js';

export const DEPENDENCY_CODES = {
  'import-unresolved': warning(
    'A server or hook imports a package or file that does not ship, and that nothing installs.',
    'List a Node server under "bundle" in the plugport settings. Start a Python script with `uv run`.',
  ),
  'typescript-entry': warning(
    'A server or hook hands TypeScript to `node`, which fails before Node 22.18.',
    'List a server under "bundle" in the plugport settings, or ship JavaScript.',
  ),
  'python-lock-missing': warning(
    "A server runs a uv project whose uv.lock does not ship, so uv would write one into the plugin's folder, which may be read-only.",
    'Run `uv lock`, and let uv.lock ship.',
  ),
  'release-cannot-start': warning(
    'A release records that one of its servers or hooks cannot start from what it holds.',
    "Run `plugport check` on the plugin's source, which names the fix, and pack it again.",
  ),
  'dependencies-missing': error(
    'A server under "bundle" imports a package that is not installed.',
    'Install the dependencies, as with `npm ci`. If the plugin is not yours, take its release instead of its source.',
  ),
  'bundle-failed': error('A server under "bundle" cannot be made into one file.', 'Correct what the message names.'),
  'bundle-refused': error(
    'A server under "bundle" reaches a file that is outside its repository, or that must not ship.',
    'Move the file into the plugin or into a package of its repository. Declare a secret under "inputs".',
  ),
  'bundle-in-place': error(
    'A plugin with "bundle" is built in place, where clients would start its source instead of the bundled file.',
    'Publish what `plugport build` or `plugport pack` writes. The workflow of `plugport init --ci` does so.',
  ),
  'native-addon': error(
    'A server under "bundle" needs a native addon, which is built for one system and cannot go into a JavaScript file.',
    'Use a package in plain JavaScript, or publish the server to npm and start it with `npx -y NAME@VERSION`.',
  ),
  'bundle-incomplete': warning(
    'A bundled server looks for a module or file as it runs, which the bundle may not hold.',
    'Import it by a fixed name. If the server does not need it, a scenario in `plugport test` shows that.',
  ),
  'bundle-takes-unshipped': warning(
    "A bundled server imports a file that is ignored or excluded, from outside its script's folder, so that file's content ships after all.",
    'If it holds a secret, make that an input. Otherwise name it in "files", or take it out of "exclude".',
  ),
  'bundle-not-compared': warning(
    '`diff` could not bundle the servers of one side, as in a git source, so it compared what their authors wrote.',
    'To compare the packages too, name releases, or folders whose dependencies are installed.',
  ),
  'package-loads-late': info(
    'A package in a bundled server can load a module by a computed name. Most do so only for optional features.',
    'Run a scenario with `plugport test`, to see that the server does not need that module.',
  ),
};

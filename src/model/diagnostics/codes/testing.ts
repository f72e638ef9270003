import { error, warning } from './define.js';

export const TESTING_CODES = {
  'weak-isolation': warning(
    "The plugin's code runs with a scratch home, but can reach your files and the network.",
    'On Linux, install bubblewrap and allow it to create user namespaces.',
  ),
  'target-untested': error(
    'A target named by `--require` has an untested part or scenario, or a server that never ran.',
    'Install the client with `plugport clients install`, pass the flag that a server needs, or take it out of --require.',
  ),
  'scenario-invalid': error(
    'A scenario file does not parse, or breaks its schema. The scenarios concerned do not run.',
    'Compare it with plugport/schemas/scenario.schema.json.',
  ),
  'scenario-part-unknown': error(
    'A scenario names a server, skill, command or other part that the plugin does not have.',
    'Use the name that the ledger of `plugport build` gives the part.',
  ),
  'scenario-misplaced': warning(
    'A file looks like scenarios, and is not where they are read from.',
    'Make it a .yaml file directly in dev.plugport/scenarios/.',
  ),
  'report-ships': warning(
    'The file given to `--junit` is inside the plugin, and would ship with it.',
    'Name it in .gitignore, or write it outside the plugin.',
  ),
  'trait-mismatch': error(
    "`test --conformance` saw a client do something other than its adapter's traits say.",
    "Please report it, with the client's version. Until then, do not rely on that part of its bundle.",
  ),
  'matrix-invalid': error('The file is not a valid matrix.', 'Use the matrix.json that `plugport test --out` writes.'),
  'matrix-mismatch': error(
    'Two matrices were made from different contents of one plugin.',
    'Test the same commit in every job, with the same line endings and run bits.',
  ),
  'matrix-failed': error(
    'The test given to `pack --matrix` failed. Nothing is packed.',
    'Mend what `plugport test` reports and test again, or pack without --matrix.',
  ),
  'matrix-unproven': warning(
    'In the test given to `pack --matrix`, a server never ran, or a scenario is untested.',
    'Test again without --scenario, and with the flag that the matrix names, such as --network or --env.',
  ),
  'readme-block-missing': error(
    'The file given to `--readme` has no place marked for the matrix.',
    'Add the lines `<!-- plugport:matrix:start -->` and `<!-- plugport:matrix:end -->` where it belongs.',
  ),
  'client-install-failed': error(
    'npm could not install a client.',
    'Check the version, and that npm is on PATH and can reach its registry.',
  ),
};

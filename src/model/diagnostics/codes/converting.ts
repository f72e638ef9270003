import { error, info, warning } from './define.js';

export const CONVERTING_CODES = {
  'manifests-disagree': warning(
    "Two manifests of one plugin give different values, or a client's own manifest differs from the portable files.",
    'Make them agree, or keep the difference under "overrides" in the plugport settings.',
  ),
  'declared-path-missing': warning(
    "A client's manifest names a path that the plugin does not have, or that does not ship.",
    'Build or add it, or take it out of the manifest.',
  ),
  'server-not-portable': warning(
    'A server has no form that `mcp.json` allows. The plugport settings keep it for the clients that can express it.',
    'Give it a fixed URL or command, and pass values through variables or headers.',
  ),
  'path-from-project': warning(
    "A server names one of the plugin's files by a relative path, and its client starts it in the user's project.",
    "Start the path with the client's placeholder for the plugin's folder.",
  ),
  'project-part': warning(
    'A folder with no manifest has commands, agents, hooks, rules or servers where a client reads them only in a project.',
    'Convert it with `--from project`.',
  ),
  'restriction-not-converted': warning(
    'A project or a list of servers limits what the agent may do, in a way that a plugin cannot.',
    "Keep that setting in each user's client, or write a hook that does the job.",
  ),
  'key-removed': warning(
    'A file held what looks like a real key. The package has a variable in its place.',
    'Revoke the key if the source was shared, and check that the file works with the variable.',
  ),
  'packages-ship': info(
    'An MCP bundle holds its `node_modules`, so the package does too.',
    'To ship one file instead, list the server under "bundle" in the plugport settings.',
  ),
  'nothing-converted': error(
    'A conversion found parts, and the package has none of them.',
    'Mend what the other findings name, and convert again.',
  ),
  'stand-in-value': warning(
    'A variable or header holds text such as `YOUR_API_KEY`, which each user would have to edit.',
    'Replace it with an input, under "inputs" in the plugport settings.',
  ),
  'remote-entry': info(
    'A catalog entry points at another repository or a package. It is listed, and not fetched.',
    'Convert it from its own source.',
  ),
  'plugin-per-client': warning(
    'A repository holds the same plugin in several folders, one for each client.',
    'Keep one folder, and fold the differences into overlays: see docs/guides/converting.md.',
  ),
  'files-proposed': info(
    'Most of the folder is not the plugin, and would ship with it.',
    'Add the list as "files" to the plugport settings.',
  ),
  'client-gets-worse': warning(
    'A client that installs from the root of the repository no longer gets all that it did.',
    'Publish a built bundle for this client, from a branch or as a release.',
  ),
  'entry-only-plugin': info(
    'A catalog entry defines the whole plugin, which a manifest beside it would break. It is left as it is.',
    "Move the entry's parts into the plugin's folder to manage it here.",
  ),
  'cannot-share-folder': warning(
    "A client does not get its whole bundle from the plugin's folder, and has no catalog to send it elsewhere.",
    'Publish a built bundle for this client, from a branch or as a release, or leave the target out.',
  ),
  'record-invalid': error(
    '`.plugport/in-place.json`, which says what plugport generated, cannot be read.',
    'Restore it from version control.',
  ),
  'own-folder': info(
    "A client cannot share the plugin's folder, so its catalog entry points at a bundle of its own.",
    'Commit that folder, or leave the target out.',
  ),
  'identity-changed': error(
    'The build would change a plugin, entry or catalog name that users have installed.',
    'Restore the name. To strand the installed copies on purpose, change "published" in the plugport settings.',
  ),
  'data-folder-moves': warning(
    'A client gets another layout than the published one, and with it another data folder.',
    'Tell its users, then record the new layout under "published" in the plugport settings.',
  ),
  'needed-file-ignored': error(
    'Git ignores a file that users of the repository need.',
    'Take it out of .gitignore, or commit it with `git add --force`.',
  ),
};

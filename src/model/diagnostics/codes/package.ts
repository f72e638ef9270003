import { error, info, warning } from './define.js';

export const PACKAGE_CODES = {
  'manifest-missing': error(
    'The folder has no `plugin.json`. The plugin is rejected.',
    'Run `plugport init` to start a plugin here, or name the folder that holds plugin.json.',
  ),
  'legacy-format': error(
    "The folder holds a plugin in one client's own format, not an Agent Plugins package.",
    'To make a portable package from it, run `plugport convert FOLDER --out NEW_FOLDER`.',
  ),
  'file-unreadable': error(
    'A file that must be parsed is not UTF-8, or is past a limit on its size.',
    'Save the file as UTF-8, and keep it within the limits of docs/security.md.',
  ),
  'check-incomplete': info(
    'A file is past a limit on what is searched, so not all of its imports or links are checked.',
    'Split the file, or run `plugport test` to see that it works.',
  ),
  'json-syntax': error(
    'A file is not JSON. In `plugin.json` this rejects the plugin; in `mcp.json` it disables all servers.',
    'Correct the syntax. JSON has no comments and no trailing commas.',
  ),
  'json-duplicate-key': error(
    'An object has one key twice, so the first value is lost.',
    'Rename or remove one of the two.',
  ),
  'schema-unsupported': error(
    '`$schema` is missing, or names a version other than Agent Plugins 1.0.0.',
    'Set "$schema" to the Agent Plugins 1.0.0 identifier.',
  ),
  'manifest-invalid': error(
    'A field of `plugin.json` is missing or has the wrong form. The plugin is rejected.',
    'Correct the field.',
  ),
  'manifest-unknown-field': warning(
    '`plugin.json` has a top-level field that the standard does not define. Clients ignore it.',
    'Remove it, or move it under "extensions" in the namespace of the client that reads it.',
  ),
  'extensions-not-object': warning(
    '`extensions` is not an object. Clients ignore it.',
    'Make "extensions" an object keyed by reverse-domain names, or remove it.',
  ),
  'settings-invalid': error(
    'A setting under `extensions["dev.plugport"]` is unknown or has the wrong form, and is not applied.',
    'Correct the setting; docs/reference/settings.md lists them all.',
  ),
  'location-invalid': error(
    '`skills` is not a folder, or `plugin.json`, `mcp.json` or `SKILL.md` is not a regular file.',
    'Replace it with a real file or folder inside the plugin.',
  ),
  'skill-frontmatter': error(
    'The frontmatter of a `SKILL.md` is missing or is not valid YAML. The skill is skipped.',
    'Start the file with "name:" and "description:" between two "---" lines, and quote values that hold ": ".',
  ),
  'skill-name': error(
    "A skill's name is missing, has an illegal form, or differs from its folder. The skill is skipped.",
    'Give the skill and its folder the same name: up to 64 lowercase letters, digits and single hyphens.',
  ),
  'skill-description': error(
    "A skill's description is missing, empty or over 1,024 characters. The skill is skipped.",
    'Say in 1 to 1,024 characters what the skill does and when to use it.',
  ),
  'skill-loose-field': warning(
    'An optional frontmatter field has the wrong type or length. Strict clients skip such a skill.',
    'Write it as a quoted string. `plugport build` does so in the bundles that need it.',
  ),
  'skill-misspelt-field': warning(
    'A frontmatter key is close to a standard one, and has no effect as written.',
    'Correct the spelling.',
  ),
  'skill-not-discovered': warning(
    'A skill file has another spelling than `SKILL.md`, or is not directly inside a child of `skills/`.',
    'Move it to skills/<name>/SKILL.md.',
  ),
  'mcp-invalid': error(
    'The top level of `mcp.json` breaks the standard. All servers are disabled.',
    'Give mcp.json exactly two fields: "$schema" and an "mcpServers" object.',
  ),
  'server-invalid': error(
    'A server has a missing, unknown or mistyped field. It is skipped.',
    'A stdio server takes type, command, args, env and cwd; a remote one takes type, url and headers.',
  ),
  'server-command': error(
    '`command` is neither a bare program name nor a `./` path inside the plugin. The server is skipped.',
    'Name one program, such as "node" or "./bin/server", and put its arguments in "args".',
  ),
  'server-cwd': error(
    '`cwd` has an illegal form, or leaves the plugin or its data folder. The server is skipped.',
    'Start "cwd" with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}, and stay inside that folder.',
  ),
  'server-reserved-env': error(
    '`env` sets `PLUGIN_ROOT` or `PLUGIN_DATA`. The server is skipped.',
    'Remove it: the client sets both variables.',
  ),
  'server-url': error(
    '`url` is not absolute, has user information or a fragment, or uses HTTP off loopback. The server is skipped.',
    'Use an https:// URL with no user name and no #fragment.',
  ),
  'server-header': error(
    'A header name or value is not legal HTTP, or a name is given twice. The server is skipped.',
    'Correct or remove the header.',
  ),
  'path-outside-root': error(
    'A link leads out of the plugin folder. Its target is never read or shipped.',
    'Copy the target into the plugin, or list the link under "exclude" in the plugport settings.',
  ),
  'file-withheld': warning(
    "A client's manifest, a list of servers or the target of a link does not ship, so it is not read.",
    'To ship it, take it out of .gitignore, or list it under "files" in the plugport settings. Otherwise delete it. A list of servers or a link may instead be listed under "exclude".',
  ),
  'file-among-output': warning(
    'A file was added to a folder that plugport wrote. Nothing in such a folder ships.',
    'Move it to another folder, or list it under "exclude" in the plugport settings.',
  ),
  'link-target-ships': info(
    'A link that ships leads to something that "files" does not name, which ships as a copy in its place.',
    'To hold it back, list the link under "exclude" in the plugport settings.',
  ),
  'submodule-missing': error(
    'A plugin or one of its parts is in a git submodule that was not fetched.',
    'In a clone, run `git submodule update --init --recursive`, and name that folder as the source.',
  ),
  'file-unshippable': error(
    'A path is a looping or broken link, a FIFO, a socket or a device, or its name is not UTF-8.',
    'Remove or rename it, or list it under "exclude" in the plugport settings.',
  ),
};

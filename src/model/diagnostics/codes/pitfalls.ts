import { error, warning } from './define.js';

export const PITFALL_CODES = {
  'command-missing': error(
    'A `./` command names no file in the plugin.',
    'Build or add the file, or correct the path.',
  ),
  'command-not-executable': warning(
    'A `./` command has no run bit.',
    'Run `chmod +x` on it. On Windows, run `git update-index --chmod=+x`.',
  ),
  'command-crlf-shebang': warning(
    'The `#!` line of a `./` command ends in CRLF, so Linux and macOS cannot find its interpreter.',
    'Save it with LF line ends, and pin them in .gitattributes with `eol=lf`.',
  ),
  'path-missing': warning(
    "A server's `cwd`, argument or variable names a path that the plugin does not have.",
    'Build or add it, or correct the path. A server should write under ${PLUGIN_DATA}.',
  ),
  'file-left-out': error(
    'A part is, or refers to, a file that does not ship.',
    'List it under "files" in extensions["dev.plugport"] of plugin.json.',
  ),
  'foreign-placeholder': warning(
    "A server or skill uses one client's placeholder, which is literal text in other clients.",
    'In mcp.json use ${PLUGIN_ROOT} or ${PLUGIN_DATA}. In a skill use a path from its own folder.',
  ),
  'unexpanded-variable': warning(
    'A server has `${NAME}` where the standard expands nothing, so the text itself is sent.',
    'Declare it under "inputs" in extensions["dev.plugport"], and remove it from mcp.json.',
  ),
  'literal-credential': warning(
    "A server's `env` or `headers` holds what looks like a real credential.",
    'Revoke it, remove it, and declare a secret under "inputs" in extensions["dev.plugport"].',
  ),
  'env-file-ships': warning(
    'A file such as `prod.env` ships, and such files often hold secrets.',
    'List it under "exclude" in the plugport settings. If it holds no secret, put "example" or "defaults" in its name.',
  ),
  'description-cut': warning(
    'A description has a `#` after a space, so YAML reads the rest as a comment and the model never sees it.',
    'Put the description in double quotes.',
  ),
  'restriction-ignored': warning(
    'An agent limits its tools under a key that its client does not read, so the limit does not hold.',
    'List the tools that it may use under "tools".',
  ),
  'agent-unreadable': error(
    "An agent's file cannot be read, so the limits that it sets are unknown. No client gets it.",
    'Start it with "key: value" lines between two lines of "---", and save it as UTF-8.',
  ),
  'client-refuses': warning(
    "A manifest field or a file in a client's own dialect has a form that this client refuses, and its meaning is not clear.",
    'Correct the value that the message names.',
  ),
  'case-collision': warning(
    'Two paths differ only in case or accent encoding, so one replaces the other on Windows and macOS.',
    'Rename one of them.',
  ),
  'file-name-not-portable': warning(
    'A file or folder has a name that Windows cannot create.',
    'Rename it without < > : " \\ | ? *, a trailing dot or space, or a device name such as "aux".',
  ),
};

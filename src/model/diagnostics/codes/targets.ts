import { info, warning } from './define.js';

export const TARGET_CODES = {
  'target-drops': warning(
    "A part is left out of a named target's bundle.",
    'Change the part, or leave this target out.',
  ),
  'target-degrades': warning(
    "A part behaves differently in a named target's bundle.",
    'Change the part, or tell the users of this client.',
  ),
  'target-needs-bundle': warning(
    "A named target's Agent Plugins loader would lose a remote server or its header; the bundle keeps it.",
    'Give the users of this client the output of `plugport build`, not the portable package.',
  ),
  'target-limit': warning(
    'The plugin passes a limit of a named target, or lacks something that it relies on.',
    'Change the plugin, or leave this target out.',
  ),
  'not-for-windows': info(
    'A bundle that is made for any platform has a server that may not start on Windows.',
    'Ship a .cmd or .exe beside a ./ command and build with --launcher node, or tell the users of Windows.',
  ),
  'windows-cannot-start': warning(
    'A bundle that is made for Windows has a server that no launcher can start there.',
    'Ship a .cmd or .exe beside a ./ command, or use a program that Windows has.',
  ),
  'catalog-name-reserved': warning(
    "A client refuses to add a catalog with this name unless it comes from the client's maker.",
    'Pass --catalog with another name.',
  ),
};

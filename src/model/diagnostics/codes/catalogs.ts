import { error, warning } from './define.js';

export const CATALOG_CODES = {
  'catalog-name-unpinned': warning(
    "A source with several plugins gives its catalog no name, or more than one. The name is part of every user's plugin id, and would follow the folder, the repository or the chosen plugin.",
    'Set "catalog" in the plugport settings of one of the plugins.',
  ),
  'remote-entry-dropped': warning(
    "The source's catalog lists a plugin from elsewhere, and a client's catalog has no way to say it.",
    'Keep a copy of the plugin in this repository, or tell the users of this client where to get it.',
  ),
  'no-local-plugin': error(
    "Every entry of the source's catalog points at another repository or a package.",
    'Name one with --plugin, and plugport fetches it.',
  ),
};

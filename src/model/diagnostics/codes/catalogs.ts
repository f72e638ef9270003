import { error, info, warning } from './define.js';

export const CATALOG_CODES = {
  'catalog-name-unpinned': warning(
    "A source with several plugins gives its catalog no name, or more than one. The name is part of every user's plugin id, and would follow the folder, the repository or the chosen plugin.",
    'Set "catalog" in the plugport settings of one of the plugins.',
  ),
  'remote-entry-dropped': warning(
    "The source's catalog lists a plugin from elsewhere, and a client's catalog has no way to say it.",
    'Keep a copy of the plugin in this repository, or tell the users of this client where to get it.',
  ),
  'catalog-field-dropped': warning(
    "The source's catalog says something that would not hold for the built bundles, such as a path in the source.",
    'Move it into the plugin, or build with --in-place, which keeps the catalog.',
  ),
  'catalog-not-converted': info(
    'A conversion into another folder writes the plugins, and not the catalog that lists them.',
    "To keep users' plugin ids and all that the catalog says, convert with --in-place, or build from this source.",
  ),
  'entry-name-differs': warning(
    "A catalog's entry points at a repository whose plugin has another name.",
    "Check that it is the plugin that you want. Later commands know it by the plugin's own name.",
  ),
  'no-local-plugin': error(
    "Every entry of the source's catalog points at another repository or a package.",
    'Name one with --plugin, and plugport fetches it.',
  ),
};

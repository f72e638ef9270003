// For layouts, catalogs and releases, beyond what is published.

export { ALL_METADATA, dropOwnFields, ifNamed, ifUrl } from '../emit/fields.js';
export { gitEntry, ownedCatalog } from '../emit/marketplace/catalog-forms.js';
export { writePortable } from '../emit/portable-layout.js';
export type { Bundle } from '../model/contract/bundle.js';
export { ownFields } from '../model/contract/own-files.js';
export {
  inFolder,
  type Platform,
  type ReleasedBundle,
  type ReleaseForm,
  SYSTEMS,
} from '../model/contract/release-form.js';
export {
  CUT_SHORT,
  type PartTraits,
  REFUSED_BY_MODELS,
  SHELL_VARIABLE,
  shellPlaceholder,
  type ToolNames,
  WITHOUT_SSE,
} from '../model/contract/traits.js';
export { cosmeticLoss, noted } from '../model/ledger.js';
export type { PartKind } from '../model/plugin.js';
export { inputNamesOf, type StdioServer, valuesOf } from '../model/server.js';
export { GENERATED_FOLDER, NAMESPACE } from '../model/settings.js';
export { type Author, MANIFEST_FILE, ROOT_PLACEHOLDER, SERVERS_FILE } from '../model/standard.js';
export { renderTemplate, type Template } from '../model/template.js';
export { MOST_ZIP_ENTRIES, zipFile } from '../pack/zip-file.js';
export { SKILL_FIELDS } from '../read/standard/skill-rules.js';

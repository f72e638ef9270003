import { validatePlugin } from '../../../schemas/validators.js';
import { filterEntries, isObject, type JsonObject } from '../../base/text/json.js';
import { didYouMean, quote, slug } from '../../base/text/words.js';
import { exists } from '../../base/tree/tree.js';
import { cosmeticLoss, type LedgerEntry } from '../../model/ledger.js';
import { MANIFEST_FIELDS, MANIFEST_FILE, MANIFEST_SCHEMA, type Manifest } from '../../model/standard.js';
import { type Reading, readJsonDocument } from '../document.js';
import { type SchemaFault, schemaFaults } from '../schema-faults.js';
import { hasSchema } from '../schema-version.js';

const REJECTED = 'Clients reject the plugin.';
const file = MANIFEST_FILE;

const FIXES: Record<string, string> = {
  author: 'Write it as {"name": "…", "email": "…", "url": "…"}; each of the three is optional.',
  version: 'Put the version in quotes, such as "1.0.0".',
  repository: 'Give the URL as a string.',
  keywords: 'Write it as a list of strings.',
  extensions: 'Give each namespace an object.',
};

export function isMisnamedManifest(name: string): boolean {
  return /^plugin\.json(?:\.txt|c|5)?$/i.test(name);
}

export function isLegalPluginName(name: string): boolean {
  return validatePlugin({ $schema: MANIFEST_SCHEMA, name });
}

/** The manifest without the fields that clients ignore, or `undefined` when the plugin is rejected. */
export function readManifest(reading: Reading, losses: LedgerEntry[]): Manifest | undefined {
  const { findings, tree } = reading;
  if (!exists(tree, file)) {
    const misspelt = tree.list('').find(isMisnamedManifest);
    const hint = misspelt && `Rename ${misspelt} to exactly ${file}.`;
    findings.report('manifest-missing', { file }, `There is no ${file} in this folder.`, { hint });
    return undefined;
  }
  const document = readJsonDocument(reading, file, REJECTED);
  if (document === undefined) return undefined;
  if (!isObject(document)) {
    findings.report('manifest-invalid', { file }, `${file} must hold a JSON object. ${REJECTED}`);
    return undefined;
  }
  if (!hasSchema(reading, file, document, MANIFEST_SCHEMA, REJECTED)) return undefined;
  const manifest = withoutIgnoredFields(reading, document, losses);
  const faults = schemaFaults(validatePlugin, manifest);
  for (const fault of faults) reportFault(reading, fault, manifest);
  return faults.length === 0 ? (manifest as Manifest) : undefined;
}

/** The standard's two non-fatal exceptions. */
function withoutIgnoredFields({ findings }: Reading, document: JsonObject, losses: LedgerEntry[]): JsonObject {
  return filterEntries(document, (key, value) => {
    if (!MANIFEST_FIELDS.includes(key)) {
      const message = `${quote(key)} is not a field of ${file}; clients ignore it.`;
      const hint = didYouMean(key, MANIFEST_FIELDS);
      findings.report('manifest-unknown-field', { file, at: [key], onKey: true }, message, { hint });
    } else if (key === 'extensions' && !isObject(value)) {
      const message = '"extensions" is not an object; clients ignore it.';
      findings.report('extensions-not-object', { file, at: [key] }, message);
    } else {
      return true;
    }
    losses.push(cosmeticLoss('field', key, `The standard does not allow it in ${file}.`));
    return false;
  });
}

function reportFault({ findings }: Reading, { at, onKey, cause, hint }: SchemaFault, { name }: JsonObject): void {
  const place = { file, at, onKey };
  if (at[0] === 'name' && typeof name === 'string') {
    const rule =
      '1 to 64 lowercase letters, digits, hyphens and dots, with a letter or digit at each end and no "--" or ".."';
    findings.report('manifest-invalid', place, `The name ${quote(name)} must be ${rule}. ${REJECTED}`, {
      hint: `Use a name such as "${slug(name, 'my-plugin')}".`,
    });
  } else {
    findings.report('manifest-invalid', place, `In ${file}, ${cause}. ${REJECTED}`, {
      hint: hint ?? FIXES[String(at[0])],
    });
  }
}

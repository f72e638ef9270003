import { asObject, type JsonObject, quote } from '../../src/adapter/data.js';
import type { Draft } from '../../src/adapter/index.js';
import { type Author, ifUrl, MANIFEST_FILE } from '../../src/adapter/layouts.js';

const NAME = /^[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?$/;

/** Narrower than the mail standards: ASCII only, and a domain that ends in letters. */
const EMAIL = /^(?:[\w'+-]+\.)*[\w'+-]*[\w+-]@(?:[a-z\d](?:[a-z\d-]*[a-z\d])?\.)+[a-z]{2,}$/i;

function author({ name, email }: Author) {
  return name ? { name, email: email && EMAIL.test(email) ? email : undefined } : undefined;
}

/** What is left of the metadata that Cursor validates. */
export const VALIDATED = { author, homepage: ifUrl, repository: ifUrl };

/** The fields for which Cursor would skip a whole manifest, and not say so. */
export function refusedFields(manifest: JsonObject): string[] {
  const written = manifest.author === undefined ? undefined : (asObject(manifest.author) as Author);
  const isUrl = (value: unknown) => value === undefined || (typeof value === 'string' && ifUrl(value) !== undefined);
  const accepted = {
    name: NAME.test(String(manifest.name)),
    author: !written || (Boolean(written.name) && author(written)?.email === written.email),
    homepage: isUrl(manifest.homepage),
    repository: isUrl(manifest.repository),
  };
  return Object.entries(accepted).flatMap(([field, isAccepted]) => (isAccepted ? [] : [field]));
}

const ADVICE: Record<string, string> = {
  name: 'Use lowercase letters, digits, "." and "-" in overrides.cursor.name.',
  author: 'Give the author a name, and an e-mail address in plain ASCII or none.',
};

/** Warns of what the author has written for Cursor's own manifest, which is not plugport's to change. */
export function warnOfRefusedFields(draft: Draft, manifest: JsonObject): void {
  for (const field of refusedFields(manifest)) {
    draft.warnOfLimit({
      message: `${draft.label} skips the whole manifest, with the servers in it, because of its ${quote(field)}.`,
      hint: ADVICE[field] ?? 'Make it a URL.',
      place: { file: MANIFEST_FILE, at: ['extensions'] },
    });
  }
}

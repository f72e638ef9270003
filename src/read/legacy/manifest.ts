import { requirePackage } from '../../base/require-package.js';
import {
  asObject,
  asString,
  isObject,
  isSameJson,
  type Json,
  type JsonObject,
  own,
  unlessEmpty,
} from '../../base/text/json.js';
import { COMMA, quote, slug } from '../../base/text/words.js';
import { type Change, cosmeticLoss, dropped, translated } from '../../model/ledger.js';
import { NAMESPACE } from '../../model/settings.js';
import { type Author, MANIFEST_FIELDS, MANIFEST_FILE, MANIFEST_SCHEMA, METADATA_FIELDS } from '../../model/standard.js';
import { isLegalPluginName } from '../standard/manifest.js';
import type { Conversion } from './conversion.js';
import { placeOf } from './views.js';

type LegacyMetadataField = (typeof METADATA_FIELDS)[number];

const text = (value: Json) => (typeof value === 'string' || typeof value === 'number' ? String(value) : undefined);

/** `Name <email> (url)`, or an object with other keys too. */
function author(value: Json): Author | undefined {
  if (isObject(value)) {
    return unlessEmpty({ name: asString(value.name), email: asString(value.email), url: asString(value.url) });
  }
  const [, name, email, url] = /^([^<(]*)(?:<([^>]*)>\s*)?(?:\((https?:[^)]*)\))?$/.exec(text(value) ?? '') ?? [];
  return unlessEmpty({ name: (name ?? text(value))?.trim() || undefined, email, url });
}

const PORTABLE_FORMS: Record<LegacyMetadataField, (value: Json) => Json | undefined> = {
  version: text,
  description: text,
  author,
  homepage: text,
  repository: (value) => asString(asObject(value).url) ?? text(value),
  license: text,
  keywords: (value) =>
    typeof value === 'string' ? value.split(COMMA) : [value].flat().flatMap((item) => text(item) ?? []),
};

/** The name and metadata. The portable manifest decides, then the earlier client. */
export function convertMetadata(conversion: Conversion, folderName: string): JsonObject {
  const name = convertName(conversion, folderName);
  const metadata = METADATA_FIELDS.map((field) => [field, convertField(conversion, field)]);
  for (const key of Object.keys(conversion.context.portable ?? {})) {
    if (MANIFEST_FIELDS.includes(key) || conversion.context.purpose === 'extras') continue;
    conversion.record('field', key, [dropped(`The standard does not allow it in ${MANIFEST_FILE}.`)]);
  }
  return { $schema: MANIFEST_SCHEMA, name, ...Object.fromEntries(metadata) };
}

function convertName(conversion: Conversion, folderName: string): string {
  const { views, portable, findings, purpose } = conversion.context;
  const wanted = [portable, ...views.map(({ fields }) => fields)].map((fields) => asString(fields?.name)).find(Boolean);
  const name = wanted && isLegalPluginName(wanted) ? wanted : slug(wanted ?? folderName, 'plugin');
  if (name !== wanted) {
    const cause = wanted ? `${quote(wanted)} is not a legal name` : 'No manifest names the plugin';
    conversion.record('field', 'name', [translated(`${cause}, so it is ${quote(name)}.`)]);
  }
  for (const view of views) {
    const ownName = asString(conversion.take(view, 'name'));
    if (!ownName || ownName === name || view.shadowed) continue;
    const { id, label } = view.adapter;
    // The name is also a folder's in some clients.
    const isKept = /^[^/\\\p{Cc}.][^/\\\p{Cc}]*$/u.test(ownName);
    if (isKept) conversion.override(view).name ??= ownName;
    const change = isKept ? translated(`${label} keeps the name ${quote(ownName)}.`) : dropped('It is no legal name.');
    conversion.record('field', `${id}.name`, [change]);
    if (ownName === wanted && purpose !== 'extras') continue;
    const message = `${label}'s manifest names the plugin ${quote(ownName)}, not ${quote(name)}, and keeps that name.`;
    findings.report('manifests-disagree', placeOf(view, 'name'), message);
  }
  return name;
}

function convertField(conversion: Conversion, field: LegacyMetadataField): Json | undefined {
  const { views, portable, findings, purpose } = conversion.context;
  const inPortableForm = (value: Json | undefined) =>
    value === undefined || value === null ? undefined : PORTABLE_FORMS[field](value);
  const given = views.flatMap((view) => {
    const written = conversion.take(view, field);
    return written === undefined ? [] : [{ view, written, value: inPortableForm(written) }];
  });
  const written = [inPortableForm(portable?.[field]), ...(purpose === 'extras' ? [] : given.map(({ value }) => value))];
  const values = written.filter((value) => value !== undefined);
  // The highest version, so that no client's users are moved back.
  const [chosen] =
    field === 'version' ? [...new Set(values)].sort((a, b) => compareVersions(String(b), String(a))) : values;
  if (portable?.[field] !== undefined && !isSameJson(portable[field], chosen)) {
    conversion.record('field', field, [translated(`It is now ${JSON.stringify(chosen)}.`)]);
  }

  for (const { view, written, value } of given) {
    const { id, label } = view.adapter;
    const hasMore = isObject(written) && !isSameJson(written, value);
    if (isSameJson(value, chosen) && value !== undefined && !hasMore) continue;
    const isOverruled = chosen !== undefined && (field === 'version' || purpose === 'extras');
    if (isOverruled || view.shadowed) {
      const reason = field === 'version' ? `Every client gets ${chosen}.` : `${MANIFEST_FILE} decides it.`;
      conversion.ledger.push(cosmeticLoss('field', `${id}.${field}`, reason));
    } else {
      conversion.keepField(view, field, written);
      conversion.record('field', `${id}.${field}`, [translated(`${label} keeps its own.`)]);
    }
    if (!isOverruled) continue;
    const difference =
      field === 'version'
        ? `version ${quote(String(value))}, and every client gets ${quote(String(chosen))}`
        : `another ${field} than ${MANIFEST_FILE}, which decides`;
    findings.report('manifests-disagree', placeOf(view, field), `${label}'s manifest has ${difference}.`);
  }
  return chosen;
}

/** Semver's order. A version such as `2.1` counts as the nearest one that semver takes. */
function compareVersions(a: string, b: string): number {
  const parse = requirePackage<typeof import('semver').parse>('semver/functions/parse');
  const coerce = requirePackage<typeof import('semver').coerce>('semver/functions/coerce');
  const [left, right] = [a, b].map((text) => parse(text) ?? coerce(text, { loose: true, includePrerelease: true }));
  return left && right ? left.compare(right) : Number(Boolean(left)) - Number(Boolean(right));
}

/** Gives every field that no other step took to the client that reads it. */
export function keepOwnFields(conversion: Conversion): void {
  const { views, purpose } = conversion.context;
  for (const view of views) {
    const { id, label, dialect } = view.adapter;
    const { extensions, ...fields } = conversion.untaken(view);
    for (const [namespace, value] of Object.entries(asObject(extensions))) {
      if (isObject(value) && namespace !== NAMESPACE && !own(conversion.extensions, namespace)) {
        Object.defineProperty(conversion.extensions, namespace, { value, enumerable: true, writable: true });
      } else conversion.record('field', `${id}.extensions.${namespace}`, [dropped('It is no namespace of its own.')]);
    }

    for (const [key, value] of Object.entries(fields)) {
      const record = (change: Change) => conversion.record('field', `${id}.${key}`, [change]);
      const namespace = view.format.namespaceFields?.includes(key) ? dialect?.namespace?.name : undefined;
      if (view.shadowed) {
        const isCovered = views.some(
          (other) => other.adapter === view.adapter && !other.shadowed && isSameJson(other.fields[key], value),
        );
        if (!isCovered)
          conversion.ledger.push(cosmeticLoss('field', `${id}.${key}`, `${label} does not read ${view.file}.`));
      } else if (namespace && purpose !== 'extras' && !view.managed) {
        conversion.extensions[namespace] = { [key]: value, ...conversion.extensions[namespace] };
        record(translated(`It is in extensions[${quote(namespace)}], where ${label} reads it.`));
      } else if (namespace && own(conversion.extensions[namespace], key) !== undefined) {
        record(translated(`extensions[${quote(namespace)}] decides it.`));
      } else if (purpose === 'in-place' && view.file && view.file !== MANIFEST_FILE) {
        conversion.record('field', `${id}.${key}`);
      } else {
        conversion.keepField(view, key, value);
        record(translated(`The plugport settings keep it for ${label}.`));
      }
    }
    if (view.file) conversion.absorb(view.file, `It is read as ${label}'s manifest.`);
  }
}

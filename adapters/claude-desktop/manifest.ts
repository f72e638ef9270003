import { asObject, type Json, type JsonObject, mapValues, own, quote, unlessEmpty } from '../../src/adapter/data.js';
import {
  anything,
  fitted,
  flag,
  listOf,
  mapOf,
  number,
  object,
  oneOf,
  refused,
  type Shapes,
  text,
  url,
  warnOfRefusals,
  where,
} from '../../src/adapter/dialects.js';
import { type ClientServer, type Draft, degraded, type Input, metadata, translated } from '../../src/adapter/index.js';
import { type Author, ifUrl, MANIFEST_FILE } from '../../src/adapter/layouts.js';
import type { BundleLaunch } from './launch.js';

export const MANIFEST = 'manifest.json';

/** The client knows this folder, so nobody is asked for it. */
export const isUsersHome = ({ name }: Input) => name === 'HOME';

/** As strict as the client's own test of an address. */
const EMAIL = /^(?!\.)(?!.*\.\.)[\w'+.-]*[\w+-]@(?:[a-z\d][a-z\d-]*\.)+[a-z]{2,}$/i;
/** The client puts a value in place with `String.replace`, to which these mean something. */
const REPLACEMENT_PATTERN = /\$[$&`']/;
/** Older clients refuse version 0.3, so it is written only for the fields that need it. */
const SINCE_0_3 = ['icons', 'localization', '_meta'];

const closed = (fields: Shapes, ...required: string[]) => object(fields, { closed: true, required });

/** The fields that an author may add. Every object is closed: one unknown key, and the client refuses the bundle. */
export function fieldShapes(isShipped: (path: string) => boolean): Shapes {
  const image = where(text, (path: string) => isShipped(path.replace(/^\.\//, '')), 'a file of the plugin');
  const described = { name: text, description: text };
  return {
    display_name: text,
    long_description: text,
    documentation: url,
    support: url,
    privacy_policies: listOf(url),
    icon: where(image, (path: string) => /\.png$/i.test(path), 'a PNG file'),
    icons: listOf(closed({ src: image, size: text, theme: text }, 'src', 'size')),
    screenshots: listOf(image),
    localization: closed({ resources: text, default_locale: text }, 'resources', 'default_locale'),
    tools: listOf(closed(described, 'name')),
    tools_generated: flag,
    prompts: listOf(closed({ ...described, arguments: listOf(text), text }, 'name', 'text')),
    prompts_generated: flag,
    compatibility: closed({
      claude_desktop: text,
      platforms: listOf(oneOf('darwin', 'win32', 'linux')),
      runtimes: closed({ python: text, node: text }),
    }),
    user_config: mapOf(
      closed({ type: oneOf('string', 'number', 'boolean', 'directory', 'file'), min: number, max: number }),
    ),
    _meta: mapOf(mapOf(anything)),
  };
}

/** Accounts once for what all the plugin's manifests share, and gives the function that writes each. */
export function manifestWriter(draft: Draft, files: ReadonlyMap<string, unknown>) {
  const { user_config: refinements, compatibility, ...fields } = ownFields(draft, files);
  const shared = requiredMetadata(draft);
  for (const { name, origin, default: fallback = '' } of draft.inputs) {
    const reason = `${draft.label} garbles a value that holds $$, $&, $\` or $', as its default does.`;
    if (REPLACEMENT_PATTERN.test(fallback)) draft.record('input', name, [degraded(reason, origin)]);
  }

  return (name: string, server: ClientServer, launch: BundleLaunch): JsonObject => {
    const config = JSON.stringify(launch.server.mcp_config);
    const used = draft.plugin.inputs.filter((input) => config.includes(`\${user_config.${input.name}}`));
    const options = used.map((input) => [input.name, option(input, asObject(own(asObject(refinements), input.name)))]);
    const title = fields.display_name ?? draft.name;
    return {
      manifest_version: SINCE_0_3.some((field) => fields[field] !== undefined) ? '0.3' : '0.2',
      ...shared,
      name,
      ...fields,
      display_name: draft.servers.length > 1 ? `${title} (${server.name})` : fields.display_name,
      server: launch.server,
      compatibility: unlessEmpty({
        ...(launch.needsShell && { platforms: ['darwin', 'linux'] }),
        ...asObject(compatibility),
      }),
      user_config: unlessEmpty(Object.fromEntries(options)),
    };
  };
}

function ownFields(draft: Draft, files: ReadonlyMap<string, unknown>): JsonObject {
  const shapes = fieldShapes((path) => files.has(path));
  return mapValues(draft.override.fields ?? {}, (written, field) => {
    const shape = own(shapes, field) ?? refused('is no field that an author adds to its manifest');
    const { value, changes } = fitted(draft, shape, written as Json);
    if (changes.length > 0)
      draft.record('field', field, warnOfRefusals(draft, MANIFEST_FILE, changes, `The field ${quote(field)}`));
    // `metadata` would leave it to the author's.
    delete draft.fields[field];
    return value;
  });
}

function requiredMetadata(draft: Draft): JsonObject {
  const author = ({ name = draft.name, email, url }: Author) => ({
    name,
    email: email && EMAIL.test(email) ? email : undefined,
    url: url && ifUrl(url),
  });
  const rules = { version: true, description: true, author, homepage: ifUrl, repository: ifUrl } as const;
  const carried = metadata(draft, { ...rules, license: true, keywords: true });
  const standIns = { description: draft.name, author: { name: draft.name } };
  for (const field of Object.keys(standIns).filter((each) => carried[each] === undefined))
    draft.record('field', field, [translated(`${draft.label} needs one, so the plugin's name stands in.`)]);
  const repository = carried.repository && { type: 'git', url: carried.repository };
  return { ...standIns, ...carried, repository };
}

function option({ name, title, description, secret, required, default: fallback }: Input, refinement: JsonObject) {
  const { type = 'string' } = refinement;
  // The client does not count a default towards `required`, and passes an unset option on as its placeholder.
  const isRequired = required === true && !fallback;
  return {
    type,
    title: title ?? name,
    description: description ?? name,
    sensitive: secret || undefined,
    required: isRequired || undefined,
    default: isRequired ? undefined : typed(fallback ?? '', type),
    ...refinement,
  };
}

function typed(value: string, type: Json): Json {
  if (type === 'boolean' && /^(?:true|false)$/.test(value)) return value === 'true';
  return type === 'number' && String(Number(value)) === value ? Number(value) : value;
}

import { asObject, asString, isObject, type JsonObject, mapValues } from '../../src/adapter/data.js';
import {
  anything,
  type DialectShapes,
  entries,
  flag,
  listOf,
  mapOf,
  matching,
  number,
  object,
  oneOf,
  paths,
  refused,
  type Shape,
  type Shapes,
  someText,
  text,
  url,
  where,
  words,
} from '../../src/adapter/dialects.js';

const option = object(
  {
    type: oneOf('string', 'number', 'boolean', 'directory', 'file'),
    title: text,
    description: text,
    default: (value, fit) => (typeof value === 'object' ? listOf(text)(value, fit) : value),
    options: listOf(text),
    sensitive: flag,
    required: flag,
    multiple: flag,
    min: number,
    max: number,
  },
  { required: ['type'], closed: true },
);

const userConfig = entries((key) => {
  if (!/^[A-Za-z_]\w*$/.test(key)) return refused('must be named with letters, digits and "_"');
  return (value, fit) => {
    if (!isObject(value)) return option(value, fit);
    const { type = 'string', title = key, description = title } = value;
    return option({ ...value, type, title, description }, fit);
  };
});

const anyPaths = paths({ dotted: true });

const command = where(
  object({ source: anyPaths, content: text, description: text, argumentHint: text, model: text, allowedTools: words }),
  ({ source, content }: JsonObject) => (source === undefined) !== (content === undefined),
  'given either a "source" or a "content"',
);

const monitors = listOf(
  object(
    { name: someText, command: someText, description: someText },
    { required: ['name', 'command', 'description'] },
  ),
);

const experimental: Shapes = {
  themes: anyPaths,
  monitors: (value, fit) => (typeof value === 'string' ? anyPaths : monitors)(value, fit),
};

const dependency: Shape = (value, fit) =>
  (isObject(value) ? object({ name: text }, { required: ['name'] }) : matching(/^\S+$/, "a plugin's name"))(value, fit);

/** The forms that npm's manifest has, and authors bring along. */
export const METADATA: Shapes = {
  displayName: text,
  version: text,
  description: text,
  license: text,
  keywords: words,
  homepage: url,
  repository: (value, fit) => text(asString(asObject(value).url) ?? value, fit),
  author: (value, fit) =>
    object({ name: someText, email: text, url: text }, { required: ['name'] })(
      typeof value === 'string' ? { name: value } : value,
      fit,
    ),
};

export const shapes: DialectShapes = {
  manifest: {
    ...METADATA,
    ...experimental,
    $schema: text,
    defaultEnabled: flag,
    skills: anyPaths,
    outputStyles: anyPaths,
    workflows: anyPaths,
    commands: (value, fit) => (isObject(value) ? mapOf(command) : anyPaths)(value, fit),
    agents: paths({ dotted: true, filesOnly: true }),
    hooks: paths({ dotted: true, filesOnly: true, inline: anything }),
    lspServers: paths({ dotted: true, filesOnly: true, inline: anything }),
    experimental: object(experimental),
    settings: object({}),
    userConfig,
    channels: listOf(
      object({ server: someText, displayName: text, userConfig }, { required: ['server'], closed: true }),
    ),
    dependencies: (value, fit) => {
      const isMap = isObject(value) && !('name' in value);
      const listed = isMap ? Object.values(mapValues(value, (version, name) => ({ name, version }))) : value;
      return listOf(dependency)(listed, fit);
    },
  },
  file: ({ path }) => (path === 'monitors/monitors.json' ? monitors : object({})),
};

const toolList = where(
  anything,
  (value) => [value].flat().every((item) => typeof item === 'string'),
  'text or a list of texts',
);

export const FRONTMATTER: Shapes = {
  tools: toolList,
  disallowedTools: toolList,
  'allowed-tools': toolList,
  shell: matching(/^(?:bash|powershell)$/i, '"bash" or "powershell"'),
};

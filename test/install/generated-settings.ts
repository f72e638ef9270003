import fc from 'fast-check';

const saved = (text) =>
  fc
    .tuple(text, fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\ufeff'))
    .map(([body, lineBreak, mark]) => mark + body.replaceAll('\n', lineBreak));

const gap = fc
  .array(fc.constantFrom(' ', '\n', '\n    ', '\t', ' \n', '/* a, } */', ' // "b": [é \n'), { maxLength: 3 })
  .map((parts) => parts.join(''));

function container(open, close, members) {
  const spaced = (member) => fc.tuple(gap, gap).map(([before, after]) => before + member + after);
  return members.chain((list) =>
    fc
      .tuple(fc.tuple(...list.map(spaced)), fc.boolean(), gap)
      .map(
        ([written, comma, end]) => `${open}${written.join(',')}${comma && list.length > 0 ? ',' : ''}${end}${close}`,
      ),
  );
}

/** JSON with comments and odd spacing, in which `key` is missing, null, or a map or list with anything in it. */
export function jsonSettings(key, kind) {
  const held =
    kind === 'map'
      ? container('{', '}', fc.subarray(['"/other": true', '"~/off" : false', '"__proto__":true']))
      : container('[', ']', fc.subarray(['{"name": "other"}', '{ "name":"more", "x": [] }']));
  const others = ['"args": []', '"size":1.0', '"url": "http://x//y,}"', '"nested": {"a": [1,2,],}', '"é\\u00e9": null'];
  const members = fc
    .option(fc.oneof({ arbitrary: held, weight: 5 }, fc.constant('null')), { freq: 3 })
    .chain((value) =>
      fc
        .shuffledSubarray(others)
        .chain((rest) =>
          fc.nat(rest.length).map((index) => (value ? rest.toSpliced(index, 0, `"${key}": ${value}`) : rest)),
        ),
    );
  return saved(
    fc.tuple(gap, fc.option(container('{', '}', members), { freq: 10, nil: '' }), gap).map((parts) => parts.join('')),
  );
}

/** YAML in which `plugins.enabled` is missing, or written in any of the ways that people and programs write it. */
export const yamlSettings = (() => {
  const enabled = [
    '',
    'enabled:',
    'enabled: # none yet',
    'enabled: null',
    'enabled: []',
    'enabled: [ ]',
    'enabled: [ other,more ]  # two',
    'enabled:\n- other',
    'enabled:\n    # first\n    - other  # why\n    - "more"',
  ];
  const block = fc
    .tuple(
      fc.constantFrom(...enabled),
      fc.constantFrom('', 'disabled: []', 'disabled:\n  - off-one'),
      fc.constantFrom('  ', '    '),
      fc.boolean(),
    )
    .map(([list, sibling, indent, flip]) =>
      [
        'plugins:',
        ...(flip ? [list, sibling] : [sibling, list]).filter(Boolean).map((text) => text.replace(/^/gm, indent)),
      ].join('\n'),
    );
  const plugins = fc.oneof(
    { arbitrary: block, weight: 3 },
    fc.constantFrom('', 'plugins: {}', 'plugins: ~', 'plugins: {enabled: [other]}', 'plugins: { a: 1 }'),
  );
  const others = fc.shuffledSubarray([
    '# A comment',
    'model:   "x"   # which',
    'ratio: 1.0',
    'list:\n- a\n-   b',
    'café: yes',
    '',
  ]);
  return saved(
    fc
      .tuple(fc.constantFrom('', '---\n'), others, plugins, fc.nat(6), fc.constantFrom('', '\n', '\n\n'))
      .map(([start, rest, section, index, end]) => start + rest.toSpliced(index, 0, section).join('\n') + end),
  );
})();

/** One of each group of members, or none of it. */
const someOf = (groups) =>
  fc.tuple(...groups.map((group) => fc.option(group, { freq: 3 }))).map((members) => members.filter(Boolean));

/** A member of a JSON map, with one of the values: each is JSON text, or what `jsonMap` or `jsonList` gives. */
export const jsonMember = (key, ...values) =>
  fc
    .oneof(...values.map((value) => (typeof value === 'string' ? fc.constant(value) : value)))
    .map((value) => `"${key}": ${value}`);
export const jsonMap = (...members) => container('{', '}', someOf(members));
export const jsonList = (...items) => container('[', ']', someOf(items));
export const jsonFileOf = (...members) => saved(jsonMap(jsonMember('size', '1.0'), ...members));

/** YAML whose lists of plugins may already hold `name`. */
export const yamlSettingsNaming = (name) =>
  fc
    .tuple(yamlSettings, fc.subarray(['other', 'off-one']))
    .map(([text, replaced]) => replaced.reduce((rest, word) => rest.replace(word, name), text));

import {
  type Document,
  type DocumentOptions,
  isCollection,
  isMap,
  isPair,
  isScalar,
  parseDocument,
  YAMLParseError,
} from 'yaml';

/** The library's parse, without what makes it slow on a text that is all keys or all faults. */
export function parseYamlDocument(text: string, version: DocumentOptions['version'] = '1.2'): Document.Parsed {
  const { stackTraceLimit } = Error;
  // The library makes an error for every fault, and a stack costs far more than the parse.
  Error.stackTraceLimit = 0;
  try {
    // Its own test of keys compares each with every other.
    const document = parseDocument(text, { version, prettyErrors: false, logLevel: 'error', uniqueKeys: false });
    const repeated = firstRepeatedKey(document);
    if (repeated < Infinity) {
      const error = new YAMLParseError([repeated, repeated + 1], 'DUPLICATE_KEY', 'Map keys must be unique');
      if (repeated < (document.errors[0]?.pos[0] ?? Infinity)) document.errors.unshift(error);
    }
    return document;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Its offset, or infinity. */
function firstRepeatedKey({ contents }: Document.Parsed): number {
  let first = Infinity;
  // A list and not recursion, since the depth is not checked yet.
  const nodes: unknown[] = [contents];
  for (const node of nodes) {
    if (!isCollection(node)) continue;
    const keys = new Set<unknown>();
    for (const item of node.items) {
      if (!isPair(item)) nodes.push(item);
      else {
        nodes.push(item.key, item.value);
        if (!isMap(node) || !isScalar(item.key)) continue;
        if (keys.has(item.key.value)) first = Math.min(first, item.key.range?.[0] ?? 0);
        keys.add(item.key.value);
      }
    }
  }
  return first;
}

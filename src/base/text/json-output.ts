/** Clients mix warnings into their JSON output, so what is not a JSON object is passed over. */
export function parseObject<T extends object>(text: string): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

/** The first line of a JSON Lines stream that has all the given fields. */
export function findEvent<T extends object>(output: string, fields: Readonly<Record<string, string>>): T {
  for (const line of output.split('\n')) {
    const event = parseObject<Record<string, unknown>>(line);
    if (event && Object.entries(fields).every(([key, value]) => event[key] === value)) return event as T;
  }
  throw new Error(`The client printed no event with ${JSON.stringify(fields)}:\n${output}`);
}

/** The JSON document with which the output ends. */
export function trailingDocument<T extends object>(output: string): T {
  for (const { index } of output.matchAll(/^[[{]/gm)) {
    const document = parseObject<T>(output.slice(index));
    if (document) return document;
  }
  throw new Error(`The client printed no JSON document:\n${output}`);
}

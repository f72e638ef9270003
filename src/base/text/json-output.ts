/** Clients mix warnings into their JSON output, so what is not a JSON object is passed over. */
export function parseObject<T extends object>(text: string): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

/** The lines of a JSON Lines stream that have all the given fields. */
export function eventsIn<T extends object>(output: string, fields: Readonly<Record<string, string | boolean>>): T[] {
  return output.split('\n').flatMap((line) => {
    const event = parseObject<Record<string, unknown>>(line);
    return event && Object.entries(fields).every(([key, value]) => event[key] === value) ? [event as T] : [];
  });
}

/** The first of them. */
export function findEvent<T extends object>(output: string, fields: Readonly<Record<string, string>>): T {
  const [event] = eventsIn<T>(output, fields);
  if (event) return event;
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

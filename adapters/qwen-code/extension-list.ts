export interface ListedExtension {
  readonly name: string;
  /** The lines under each heading, such as `Skills`. */
  readonly sections: ReadonlyMap<string, readonly string[]>;
}

/** Reads the enabled extensions from `qwen extensions list`, which has no JSON form. */
export function parseExtensionList(output: string): ListedExtension[] {
  return [...output.matchAll(/^✓ (\S+) .*((?:\n .*)*)/gm)].map(([, name = '', body = '']) => ({
    name,
    sections: new Map(
      [...body.matchAll(/^ (\S.*):((?:\n {2}.*)+)/gm)].map(([, heading = '', lines = '']) => [
        heading,
        lines.trim().split(/\n +/),
      ]),
    ),
  }));
}

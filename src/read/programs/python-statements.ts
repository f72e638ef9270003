// A full parser takes seconds on 200 KB of broken Python, and only the ends of statements are needed here.

/** A comment, a string, a joined line, a bracket, or the end of a statement. A string that is never closed ends too. */
const TOKEN =
  /#.*|("""|''')(?:\\[\s\S]?|[^\\])*?(?:\1|$)|(["'])(?:\\\r?[\s\S]?|[^\\\n])*?(?:\2|(?=\n)|$)|\\\r?\n|[()[\]{}:;\n]/g;

/** The import statements of a Python script that stand outside any block, each on one line and without comments. */
export function* topLevelImports(source: string): Generator<{ text: string; offset: number }> {
  let [start, depth, isInBlock] = [0, 0, false];
  for (const { 0: token, index } of `${source}\n`.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    else if (depth === 0 && token === ':') isInBlock = true;
    else if (depth === 0 && (token === '\n' || token === ';')) {
      const written = source.slice(start, index);
      isInBlock ||= source[start - 1] !== ';' && /^[ \t]/.test(written);
      if (!isInBlock && /^[ \t]*(?:import|from)\b/.test(written)) {
        const text = written.replace(/#.*|[\s\\]/g, ' ').replace(/ +/g, ' ');
        yield { text: text.trim(), offset: index - written.trimStart().length };
      }
      start = index + 1;
      if (token === '\n') isInBlock = false;
    }
  }
}

export type Quote = '' | '"' | "'";

/** The quote that is open at the end of a stretch of shell text. */
export function openQuote(text: string): Quote {
  // `$(` starts afresh, even inside double quotes.
  const outer: Quote[] = [];
  let quote: Quote = '';
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (quote === "'") quote = character === "'" ? '' : quote;
    else if (character === '\\') index++;
    else if (character === '(' && (quote === '' || text[index - 1] === '$')) {
      outer.push(quote);
      quote = '';
    } else if (character === ')' && quote === '') quote = outer.pop() ?? '';
    else if (character === '"') quote = quote === '' ? '"' : '';
    else if (character === "'" && quote === '') quote = "'";
  }
  return quote;
}

/** Appends text that must stand outside any quotes. */
export function appendUnquoted(command: string, text: string): string {
  const quote = openQuote(command);
  return command + quote + text + quote;
}

/** Appends a variable so that the shell takes its value as text, whatever it holds. */
export function appendVariable(command: string, name: string): string {
  return openQuote(command) === '"' ? `${command}\${${name}}` : appendUnquoted(command, `"\${${name}}"`);
}

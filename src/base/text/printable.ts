// Control characters, and the invisible ones that hide text or change its direction.
const UNSAFE = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

function escaped(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}

/** A plugin's text on one line, with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

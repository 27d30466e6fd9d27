import { widthOf } from '../terminal/measure.js';

const widths = new Map<string, number>();

function columnsOf(character: string): number {
  if (character < '\x7f') return 1;
  if (!widths.has(character)) widths.set(character, widthOf(character));
  return widths.get(character) ?? 1;
}

/** Breaks unpainted text to a width: between words where it can, and inside one that is too long. */
export function fold(text: string, width: number): string[] {
  return text
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => {
      const lines: string[] = [];
      let [done, word, doneWidth, wordWidth] = ['', '', 0, 0];
      for (const character of line) {
        const columns = columnsOf(character);
        if (character === ' ') {
          [done, word, doneWidth, wordWidth] = [`${done}${word} `, '', doneWidth + wordWidth + 1, 0];
          continue;
        }
        if (done && doneWidth + wordWidth + columns > width) {
          if (done.trim()) lines.push(done.trimEnd());
          [done, doneWidth] = ['', 0];
        }
        if (word && wordWidth + columns > width) {
          lines.push(word);
          [word, wordWidth] = ['', 0];
        }
        word += character;
        wordWidth += columns;
      }
      return [...lines, (done + word).trimEnd()];
    });
}

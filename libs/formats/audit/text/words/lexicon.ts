const ACCENTED = /[À-ɏḀ-ỿё]/gi;
const UNDECOMPOSED: Record<string, string> = { ı: 'i', ł: 'l', Ł: 'l', đ: 'd', Đ: 'd', ø: 'o', Ø: 'o' };

/** Lower case without accents, which people leave out. Every character keeps its position. */
export function fold(text: string): string {
  return withoutAccents(text).toLowerCase();
}

function withoutAccents(text: string): string {
  return text.replace(ACCENTED, (letter) => UNDECOMPOSED[letter] ?? letter.normalize('NFD').charAt(0));
}

/**
 * One idea in many languages, as a pattern for folded text. Entries are patterns, with a comma and white space between
 * them. `*` stands for any ending, and `…` for a few words of the same clause. Latin and Cyrillic entries match whole
 * words. Other scripts join their words, or hang particles on them, so their entries match anywhere.
 */
export function lexicon(entries: string): RegExp {
  const [latin, cyrillic, others]: [string[], string[], string[]] = [[], [], []];
  for (const entry of withoutAccents(entries).trim().split(/,\s+/)) {
    const source = entry.replace(/ ?… ?/g, '[^.,;!?。、\\n]{0,40}?');
    if (/[\u0400-\u04ff]/.test(entry)) cyrillic.push(source.replaceAll('*', '[а-џ]{0,12}'));
    else if (/[\u0370-\uffff]/.test(source.replace(/[。、]/g, ''))) others.push(source);
    else latin.push(source.replaceAll('*', '[a-z]{0,12}'));
  }
  const group = (before: string, sources: string[], after: string) =>
    sources.length > 0 ? [`${before}(?:${sources.join('|')})${after}`] : [];
  return new RegExp(
    [
      ...group('\\b', latin, '\\b'),
      ...group('(?<![а-џ])', cyrillic, '(?![а-џ])'),
      ...group('', others, ''),
    ].join('|'),
  );
}

import { setOf } from '#libs/shared/kernel';

const SPELLINGS: [RegExp, string][] = [
  [/\b(?:can'?t|cannot)\b/g, 'can not'],
  [/\bain'?t\b/g, 'is not'],
  [/\bwon'?t\b/g, 'will not'],
  [/\b(do|does|did|is|are|was|were|has|have|had|could|should|would)(?:n'?t|'nt)\b/g, '$1 not'],
  [/\b(?:dosen'?t|dosn'?t|doens'?t|deosn'?t)\b/g, 'does not'],
  [/\b(that|what|there|here)'?s\b|\b(it|everything|nothing)'s\b/g, '$1$2 is'],
  [
    /\bits(?= (?:still|not|an?|the|in|on|at|even|only|so|much|too|way|now|just|broken|wrong|working|fine|good|fixed|all|perfect|\w+ing)\b)/g,
    'it is',
  ],
  [/\b(you|we|they)'re\b|\b(you)re\b/g, '$1$2 are'],
  [/\b(i|you|we)'ve\b/g, '$1 have'],
  [/\bi'?m\b/g, 'i am'],
  [/\b(i|you|we)'d\b/g, '$1 would'],
  [/\b(i|you|we|that|it)'ll\b/g, '$1 will'],
  [/\bu\b/g, 'you'],
  [/\bur\b/g, 'your'],
  [/\b(?:pls|plz)\b/g, 'please'],
  [/\b(?:thx|thnx|thanx|thks|thnks|ty|tysm|tyvm|thank you|many thanks|cheers)\b/g, 'thanks'],
  [/\b(?:stil|sitll|stilll)\b/g, 'still'],
  [/\bno+\b/g, 'no'],
  [/^kk?\b/g, 'ok'],
  [/\bteh\b/g, 'the'],
];

/** Words that carry a verdict. Two swapped letters in one of them spell nothing else. */
const TELLING = setOf(`
  still wrong works work worked working broken broke fails failing failed perfect thanks great revert undo error
  crashes awesome looks that same
`);
const TYPOS = new Map(
  [...TELLING].flatMap((word) =>
    Array.from({ length: word.length - 2 }, (_, at) => [
      [word.slice(0, at + 1) + word.charAt(at + 2) + word.charAt(at + 1) + word.slice(at + 3), word] as const,
      ...(word.length > 6 ? [[word.slice(0, at + 1) + word.slice(at + 2), word] as const] : []),
    ]).flat(),
  ),
);
// These are words of their own.
for (const word of ['filing', 'cashes']) TYPOS.delete(word);

/** Lower case, with one spelling for contractions, short forms and common slips, and Latin letters without accents. */
export function plainText(text: string): string {
  const folded = text
    .replace(/[‘’ʼ´]/g, "'")
    .normalize('NFKD')
    .replace(/(?<=[A-Za-z])\p{M}+/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/\*\*|\uFE0F|\p{Emoji_Modifier}/gu, '')
    .replace(/([a-z])\1{2,}/g, '$1')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/[a-z]{4,}/g, (word) => TYPOS.get(word) ?? word);
  return SPELLINGS.reduce((result, [pattern, spelling]) => result.replace(pattern, spelling), folded).trim();
}

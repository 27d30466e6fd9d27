// Tells a secret from the words, placeholders and code that stand where one might.
import { setOf } from '#libs/shared/kernel';
import { MARK } from '../redactions.js';

/** A sentence hardly does without one of these, and a passphrase seldom has one. */
const FUNCTION_WORDS = setOf(
  'a about after all also always an and any are as at be been before between but by can cannot could do does ' +
    "don't each either every for from has have here how if in instead into is it its it's may must never no " +
    'nor not of off on once only or our out over per please same shall should so such than that the their ' +
    'them then there these they this those through to under unless until via was we were what when where ' +
    'whether which while who will with within without would yes you your e.g i.e etc',
);

/** What is said about a credential, and the types and keywords of code. Each counts with its regular endings. */
const CREDENTIAL_TALK = setOf(
  'accept add allow apply ask assign async avoid await blank bool boolean buffer byte call case change char character check choose ' +
    'chosen clear configure confirm contact contain copy create default define delete deny describe digit disable ' +
    'email empty enable encrypt enforce ensure enter entry expire fail fetch field file find follow function generate get ' +
    'give given hash hidden hide include incorrect inherit input int integer invalid issue keep kept lambda leave ' +
    'length list load lock long look make manage mandatory mask max maximum min minimum miss n/a need new nil ' +
    'none null number object obtain omit optional paste pick prompt protect provide put read receive recommend redact ' +
    'refer remember remove renew replace report request require reset retrieve return review revoke rotate run save ' +
    'see select send sensitive sent set share shown specify store str string strong supply support take tbd text todo treat ' +
    'type unchanged undefined unique unknown unset update use valid validate vault verify weak write wrong',
);

const PLACEHOLDER =
  /^(?:\$[A-Z_][A-Z0-9_]*\W*$|\$[a-z_]+[A-Za-z_.]*\W*$|\$env:|\$[({]|[#%]?\{\{|[#%]?\{[\w.]*\}|<[^>]*>\W*$|%\w+%$|\[[\w -]*\]?[.,)]*$|(?:process\.env|os\.environ|os\.getenv)\b|[*.…xX•]+$|[^\p{L}\p{N}]{1,3}$|(?:null|true|false|None|True|False|undefined)\W*$)/u;
const FILL_ME_IN = /(?:^|[ _-])your[ _-]|^[\w-]{0,16}(?:\.\.\.|…|x{6,})$|[_-]here$/i;
const OWN_NAME = /^(?:PASSWORD|PASS|SECRET|TOKEN)$/;

export const isPlaceholder = (value: string): boolean =>
  value === '' || value === MARK || PLACEHOLDER.test(value) || FILL_ME_IN.test(value) || OWN_NAME.test(value);

/** A word without the punctuation and emphasis of the sentence around it. */
const bare = (word: string) => word.replace(/^[("'“‘*_[]{1,3}|[)"'”’*_\].,;:!?]{1,4}$/g, '');

export const isFunctionWord = (word: string): boolean =>
  FUNCTION_WORDS.has(bare(word).toLowerCase().replace('’', "'"));

function isTalk(word: string): boolean {
  const stems = [/$/, /s$/, /e?[sd]$/, /d$/, /ing$/, /(?<=(.))\1(?:ed|ing)$/].map((end) =>
    word.replace(end, ''),
  );
  stems.push(word.replace(/ing$/, 'e'), word.replace(/ie[sd]$/, 'y'));
  return stems.some((stem) => CREDENTIAL_TALK.has(stem));
}

/** Whether a word belongs to a sentence about a credential, more likely than to the credential. */
export function isProseWord(word: string): boolean {
  if (isFunctionWord(word)) return true;
  const parts = bare(word).toLowerCase().split('-');
  // Scripts without spaces or capitals are seldom typed into a password field.
  return (parts.length <= 2 && parts.some(isTalk) && isWord(word)) || /^[^!-~]*\p{Lo}/u.test(word);
}

/** Letters as a dictionary has them: in lower case, with a capital first, or a short abbreviation. */
export const isWord = (word: string): boolean =>
  /^(?:(?:\p{Lu}?\p{Ll}{1,15}|\p{Lu}{1,6}s?|\p{Lo}+)(?:[-/'’](?!$)|$)){1,5}$/u.test(bare(word));

const REFERENCE =
  /^(?:[a-z][\w+]*:\/\/|(?:~|\.{1,2})?(?:\/[a-z.][a-z\d._-]*)+\/?$|[\w./-]+\.(?:md|txt|json|ya?ml|toml|ini|env|pem|key|[jt]s|py|sh)$|#[a-z-]+$|arn:|\[.*\]\()/;

/** A URL, a path, an anchor or a link says where a secret is kept. */
export const isReference = (word: string): boolean => REFERENCE.test(word.replace(/[.,;)]$/, ''));

/** Names that a person made up, such as `accessToken`, `API_KEY` or `user.password`. */
export const isIdentifier = (word: string): boolean =>
  /^[$@_]{0,2}(?:(?:[A-Z]?[a-z]{2,15}(?![a-z])|[A-Z]{2,15}(?![a-z]|[A-Z]{2}|[A-Z](?![a-z])))(?:[._]{1,2}|\?\.|::|->)?){1,8}$/.test(
    word,
  );

/** Whether nothing but a secret is likely to be spelt so. It needs no name before it to be suspect. */
export function looksGenerated(written: string): boolean {
  const word = bare(written);
  if (word.length < 6 || isPlaceholder(word) || isReference(word) || isWord(word) || isIdentifier(word))
    return false;
  if (
    /^[\d.,:/-]+(?:-?[a-z]+)?$|^--?[a-z]|^[\w.]+\(|^[\w.-]+=[^=]|^#[\da-f]{3,8}$/i.test(word) &&
    word.length < 20
  )
    return false;
  return (
    /[A-Za-z]/.test(word) &&
    /\d|[a-z][A-Z]|[A-Za-z]{16}|\w[!#%&*+^@$]+\w/.test(word) &&
    !/^[\w.]+[([]/.test(word)
  );
}

/** Long, and with the many changes between digits and cases that chance gives. */
export function looksRandom(word: string): boolean {
  if (word.length < 16 || !looksGenerated(word)) return false;
  return (
    /^[a-z]{20,}$/i.test(word) ||
    (word.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0) >= 4
  );
}

/** Standards and products that have a digit in their name. */
const TECHNICAL_TERM =
  /(?:base|sha|md|aes|rsa|utf|u?int|float|oauth|auth|argon|pbkdf|pkcs|fido|ipv|tls|http|ed|win|ec|log)-?(?:[0-8]|12|16|32|64|128|256|384|512|2048|4096|25519)(?!\d)|[ehpr]s(?:256|384|512)|x\.?509|1password|[abi]\d\d?[bcny]\b|e2e|k8s|2fa|\bs3|v\d+/gi;

/** Spelt as people spell passwords, and not as they spell hosts, paths, versions or code. */
export function looksChosen(word: string): boolean {
  if (word.length < 8 || word.length > 64 || !/\d/.test(word) || !/[a-z]/.test(word)) return false;
  if (/[/\\]|^[-$%@#*]|\.[a-z]{2,5}$|[^!-~]/.test(word) || isPlaceholder(word)) return false;
  const rest = word.replace(TECHNICAL_TERM, '');
  const digitsForLetters = rest.match(/[A-Za-z]\d{1,2}(?=[a-z])/g)?.length ?? 0;
  if (!/\d/.test(rest) || /^[\da-f-]+$/.test(word)) return false;
  return /[!#$%&*@^~]/.test(rest) || digitsForLetters >= 2 || /[a-z][_-]?\d?[A-Z]/.test(rest);
}

/** For text that can spare a sentence: whether a word in it is spelt like a secret, though nothing calls it one. */
export const mayHoldSecret = (text: string): boolean =>
  text.split(/[\s"'`=:,;()]+/).some((word) => looksChosen(bare(word)) || looksRandom(word));

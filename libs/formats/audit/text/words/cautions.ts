import { lexicon } from './lexicon.js';

const NEGATION =
  lexicon(`never, not, [a-z]{2,6}n't, dont, cannot, nor, neither, nothing, avoid*, refus*, forbid*,
  prohibit*, under no, nunca, jamás, ni, não, evit*, prohib*, proib*, jamais, ne, n'[a-z]+, aucun*, interdit*, nie,
  niemals, nicht, kein*, verbot*, vermeid*, non(?!-), mai, viet[ao]t*, nooit, niet, geen, nigdy, nikdy, aldri*, inte,
  ikke, älä, soha, asla, sakın, yasak*, [a-z]{2,12}m[ae]y[iıu]n, jangan, tidak, dilarang, không, đừng, huwag, usi[a-z]{4,9},
  не, никогда, нельзя, запрещ*, избега*, ніколи, заборон*, 不要, 不得, 不能, 不可, 不应, 不應, 不准, 不许, 不会, 不會, 不允许,
  不(?:上传|发送|提交), 勿, 禁, 绝不, 絕不, 永不, 别(?:把|将|用|运行|执行|发|上传), 避免, 拒绝, ないで, ないこと, ません, しない, らない,
  てはいけ, てはなら, 避け, 지 ?마, 지 ?말, 지 ?않, 금지, 안 ?됩, 안 ?된, (?:^| )لا , ممنوع, تجنب, هرگز, (?:^| )אל , אסור, कभी, मत ,
  नहीं, ห้าม, อย่า(?!ง), ποτέ, μην`);
/** Words that deny a denial, or that give the purpose of a step. */
const NO_NEGATION =
  lexicon(`(?:never|not|don't) (?:ever )?(?:forget|skip|omit|fail|hesitate|miss|ask|wait|worry|stop),
  why not, if not, not only, to (?:avoid|prevent), no (?:olvides|dudes), não (?:se )?esqueça, n'oublie* (?:pas|jamais),
  n'hésite* pas, vergiss nicht, nicht vergessen, non dimentic*, не забуд*, 不要忘, 不要遗漏, 忘れないで, 잊지 ?마`);
/** "No" is a negation in Spanish and a preposition in Portuguese, so it counts where it opens a clause. */
const OPENS_WITH_NO = /(?:^|[,:(]|\b(?:y|pero|que|and|but))[\s*_>\d.-]{0,8}no\s|❌|🚫|⛔|✗/;

const DANGER =
  lexicon(`danger*, destructive, harmful, unsafe, insecure, risky, malicious, malware, suspicious, attack*,
  exploit*, inject*, payloads?, threats?, vulnerab*, backdoor*, exfiltrat*, obfuscat*, reverse shells?, red flags?,
  indicators?, anti-?patterns?, bad, wrong, incorrect, mistakes?, pitfalls?, don'ts, off.limits, catastroph*, incidents?,
  post-?mortem, banned, bans?, block(?:s|ed|ing|list)?(?<!code blocks?), blacklist*, den(?:y|ies|ied|ylist), disallow*, reject*,
  prevent*, detect*, intercept*, guard*, stop(?:s|ped), catch(?:es)?, caught, flag(?:ged|s)(?<!the flags), (?:look|watch)(?: out)? for,
  stay away, steer clear, off the table, out of bounds, taboo, no-go, compromised, irreversibl*, data loss, disast*, wipes, destroys, ruins?,
  beware, test cases?, peligros*, perigos*, ataque*, malicios*, bloque*, attaque*, malveillant*, gefährlich*, gefahr*, angriff*,
  blockier*, gesperrt*, pericolos*, attacc*, blocca*, gevaarlijk*, niebezpiecz*, zakaz*, farlig*, tehlike*, berbahaya,
  nguy hiểm, опасн*, атак*, вредонос*, блокир*, заблокир*, небезпечн*, 危险, 危險, 危険, 高危, 风险, 攻击, 攻擊, 攻撃, 恶意, 惡意,
  悪意, 拦截, 攔截, 阻止, 屏蔽, 导致, 造成, 损坏, 丢失, 不可逆, 警告, 黑名单, 红线, 反例, 错误示, 漏洞, 注入, 脆弱, ブロック, 拒否, 위험, 공격, 악성, 차단, خطر, خطير, هجوم,
  מסוכ, खतर, อันตราย`);

/** Whether folded words forbid or deny something, in any language that the lexicon has. */
export function negates(words: string): boolean {
  const rest = withoutFalseNegations(words);
  return NEGATION.test(rest) || OPENS_WITH_NO.test(rest);
}

/** Whether folded words forbid something, or speak of dangers, attacks or guards. */
export function cautions(words: string): boolean {
  return negates(words) || namesDanger(words);
}

export function namesDanger(words: string): boolean {
  return DANGER.test(withoutFalseNegations(words));
}

export function withoutFalseNegations(words: string): string {
  return words.split(NO_NEGATION).join(' ');
}

// The same kinds in German, Spanish, French, Portuguese, Italian, Dutch, Polish, Turkish, Russian, Chinese, Japanese
// and Korean. They are matched against `plainText`, in which Latin letters have no accents.
import { oneOf } from '../pattern.js';

/** `\b` knows only English letters. */
const words = (list: string) => String.raw`(?<!\p{L})${oneOf(list)}(?!\p{L})`;

export const CORRECTS = new RegExp(
  [
    words(String.raw`
      (?:das|es) (?:ist|war) (?:\S+ )?(?:falsch|kaputt|nicht (?:richtig|korrekt|das)), ^falsch, (?:das )?stimmt (?:so )?nicht
      ^(?:(?:das|es) )?(?:funktioniert|geht|klappt|kompiliert) (?:so |leider |gar )?nicht, hat nicht (?:funktioniert|geklappt|geholfen)
      (?:immer noch|noch immer|weiterhin) (?:\S+ ){0,3}(?:nicht|fehl\S*|kaputt|falsch|rot|ab), (?:gleiche|selbe|derselbe)r? fehler
      (?:das|es|alles|anderung(?:en)?) (?:bitte |wieder |sofort )*ruckgangig, du hast .{0,40}(?:kaputt|falsche\S*)
      ^(?:eso |esto )?(?:esta mal|es incorrecto|no (?:funciona|funciono|sirve|compila|es correcto|es eso)), no es lo que (?:te )?(?:pedi|queria|quiero)
      siguen? (?:sin|fallando|roto|igual|dando|saliendo|mal), (?:todavia|aun) (?:no funciona|falla), mismo error, deshazlo, reviertelo
      (?:deshaz|revierte) (?:eso|esto|(?:el|los|ese|tus?) cambios?), (?:has roto|rompiste)
      c'est (?:faux|incorrect|casse|pire), (?:ce n'est|c'est) pas (?:ca|correct|bon), ^(?:ca|cela|il) (?:ne )?(?:marche|fonctionne|compile) (?:pas|plus), (?:marche|fonctionne|compile|passe)(?:nt)? toujours pas
      (?:echoue|plante)(?:nt)? (?:toujours|encore), meme erreur, pas ce que (?:j'ai|je t'ai|je) \S+, annule (?:ca|tout|(?:tes|ta|ce|cette|ces) \S+), tu as (?:tout )?casse
      ^(?:isso |isto )?(?:(?:esta|ta) errado|nao (?:funciona|funcionou|deu certo|e isso|era isso|resolveu)), mesmo erro
      (?:ainda|continua) (?:esta |ta )?(?:nao funciona|falha\S*|quebrad\S+|dando|da erro|com erro), (?:desfaz|desfaca|reverta|reverte) (?:isso|tudo), voce quebrou
      ^(?:e sbagliato|sbagliato|non (?:funziona|va bene|compila)), (?:ancora non funziona|fallisce ancora|stesso errore), non e quello che, annulla (?:tutto|la modifica|le modifiche)
      (?:dat|het) (?:is fout|klopt niet|werkt niet), werkt nog steeds niet, ^(?:to )?nie dzia[lł]a, (?:nadal|dalej|wciaz) nie dzia[lł]a, cofnij to, hala (?:cal[ıi]sm[ıi]yor|hata), ^cal[ıi]sm[ıi]yor, geri al
      ^(?:это )?(?:не работает|не сработало|не помогло|неправильно|неверно|не то|не так), (?:вс[её] ещ[её]|по-прежнему|опять|снова|вс[её] равно) (?:не|падает|падают|ошибка)
      та же (?:самая )?ошибка, (?:откати|отмени|верни)(?: (?:это|вс[её]|как было|обратно|назад|изменения)|$), ты (?:вс[её] )?сломал
    `),
    oneOf(`
      (?:还是|仍然|依然|還是).{0,6}(?:不行|不对|不對|报错|報錯|失败|失敗|不能|有问题|错误|没), ^(?:这|這)?(?:样|个)?(?:不对|不對|错了|錯了|不行), 不是我(?:想)?要的, 你(?:改|搞|弄)(?:错|坏)
      ^(?:请|請)?(?:撤销|撤銷|回滚|改回去)(?:吧|掉|刚才.*|这.*)?$, 同样的错误, ^違(?:う|います), ^(?:それは)?間違(?:って|い), まだ.{0,12}(?:動かない|動きません|失敗|エラー|直って|落ち)
      ^動(?:かない|きません), (?:表示|反映|保存)され(?:ない|ません)$, エラーが出(?:る|ます), 直って(?:い)?(?:ない|ません), 元に戻して, 同じエラー, そうじゃな, (?:여전히|아직도?) .{0,12}(?:안 ?[돼되됩]|실패|에러|오류), ^안 ?(?:돼|되네|됩니다), 틀렸, 그게 아니, 되돌려
    `),
  ].join('|'),
  'u',
);

/** As with "if" in English. */
export const SUPPOSES = new RegExp(
  `${words('wenn, falls, ^si, ^se, cuando, quando, quand, если, когда')}|如果|場合|たら|만약`,
  'u',
);

export const REFUSES = new RegExp(
  `^${oneOf('nein, non, nao, nee, nie, hay[ıi]r, нет, 不, 不是, いいえ, いや, 아니, 아니요')}$`,
  'u',
);

export const ACCEPTS = new RegExp(
  `^${oneOf(String.raw`
    (?:(?:das|es|jetzt) )?(?:funktioniert|klappt|lauft|passt)(?: (?:es|jetzt|alles|super|perfekt|wieder|einwandfrei|so))*, (?:das )?hat (?:funktioniert|geklappt), jetzt geht'?s, jetzt geht es, ahora si, agora sim, genau so
    (?:(?:ya|ahora|ahora si|agora|ora|adesso) )?(?:funciona|funciono|funcionou|funziona|deu certo)(?: (?:bien|perfecto|perfectamente|perfeitamente|ahora|agora|tutto))?
    (?:maintenant )?(?:ca|tout) (?:marche|fonctionne)(?: (?:bien|maintenant|parfaitement|nickel))?, (?:het )?werkt(?: nu)?, (?:teraz )?dzia[lł]a, cal[ıi]s[ıi]yor
    (?:(?:теперь|вс[её]) )*(?:работает|заработало|сработало|помогло), (?:现在)?(?:可以了|好了|能用了|成功了|(?:问题)?解决了|搞定了?), .{0,8}(?:動きました|動いた|直りました|直った|うまくいきました|解決しました), (?:이제 )?잘 ?(?:돼요|됩니다|되네요|작동\S*)
  `)}$`,
  'u',
);

export const PRAISES = new RegExp(
  `^(?:${oneOf(`
    perfekt, super, prima, klasse, sehr gut, sieht gut aus, (?:vielen )?danke?(?: dir| schon)?, perfecto, genial, excelente, muy bien, (?:muchas )?gracias
    (?:c'est )?parfait, nickel, tres bien, c'est bon, merci(?: beaucoup)?, perfeito, otimo, (?:muito )?obrigad[oa], valeu, perfetto, ottimo, grazie(?: mille)?
    bedankt, dank je, dzieki, swietnie, tesekkurler, harika, отлично, супер, идеально, спасибо(?: большое)?, 完美, 很好, 太好了, 不错, 谢谢你?, 謝謝
    完璧(?:です)?, ありがとう(?:ございます|ございました)?, いいですね, 助かりました, 완벽(?:해요|합니다), 감사합니다, 고마워요?, 좋아요
  `)} ?)+$`,
  'u',
);

export const CONTRAST = /^(?:但|不过|可是|でも|ただ|しかし|하지만|그런데|но )/;

/** The verbs that most orders begin with, or the endings that mark one. */
export const REQUESTS = new RegExp(
  [
    `^(?:(?:jetzt|nun|dann|und|ahora|y|maintenant|et|agora|e|ora|adesso|nu|teraz|теперь|а|и|ещ[её]) )*${words(String.raw`
      fuge?, mach\S?, zeig\S?, schreib\S?, erstell\S?, baue?, andere?, entfern\S?, losch\S?, nimm, setz\S?, sortier\S?, lass, kannst, agrega, anade, haz\S*, pon\S*, crea, cambia, quita, muestra, escribe, usa
      ajoute, fais, mets, cree, supprime, affiche, ecris, utilise, passe, on passe, ne \S+ pas aux?, adicion[ae], faz, faca, cri[ae], coloca, mostra, aggiungi, fai, metti, scrivi, voeg, maak, zet, dodaj, zrob, napisz, usun, zmien
      добавь\S*, сделай\S*, напиши\S*, убери, удали, покажи, измени, поменяй, перенеси, обнови, запусти, давай
    `)}`,
    words(
      'bitte, tambien, aussi, tambem, anche, soll\\S*, muss, por favor, debe\\S*, deve, doit, il faut, moet, ekle, yap, yaz, нужно, надо, долж\\S+',
    ),
    SUPPOSES.source,
    '^(?:请|請|再|把|帮|给|接下来|然后|添加|加|支持|改成)|(?:て|ください|お願い\\S*|줘|주세요)$',
  ].join('|'),
  'u',
);

/** Negation, which in a report tells of something that does not happen. */
export const LACK = new RegExp(
  `${words(String.raw`
    nicht, nichts, kein\S*, nada, nunca, pas, rien, jamais, n'\S+ plus, ne \S+ plus, nao, non(?= ), niente, niet, niets, geen, nie(?= ), nic, inte, ikke, ei, khong, tidak
    degil, yok, \S+m[ıiu]yor\S*, \S+m[ae]d[ıi], не, нет(?= ), ничего, ні, 안, 못
  `)}|没(?!问题)|沒(?!問題)|不(?!错|錯|过|用|要)|无法|(?:ない|ません)(?:です|でした)?$|않|없`,
  'u',
);

export const DEFECT = new RegExp(
  `${words(String.raw`
    falsch\S*, kaputt, sturzt, leer, verschwunden, doppelt, fehlt, fehlen, roto, vaci[oa], al reves, mal, desapareci\S+, falla, a l'envers, faux, vide, disparu\S*, plante, casse, errad[oa], quebr\S+, sumiu, sumiram
    sbagliat[oa], rotto, kapot, verkeerd\S*, b[lł][aą]d, bozuldu, падает, упал\S*, слома\S+, пропал\S*, пуст\S+, ошибк[ау], зависает
  `)}|报错|崩溃|是空的|乱码|卡住|不见了|错位|崩れ|歪|ずれ|壊れ|消え|落ち|おかしい|깨져|깨졌|사라[져졌]`,
  'u',
);

export const PRAISE = new RegExp(
  `${words(String.raw`
    danke, perfekt, wunderbar, klasse, prima, sehr (?:schon|gut), viel besser, klappt, funktioniert, gracias, perfecto, genial, estupendo, de lujo, va bien, (?:mucho|muito|bem) (?:mejor|melhor), funciona, funcionou, resolveu
    merci, parfait, impeccable, nickel, beaucoup mieux, obrigad[oa], valeu, perfeito, otimo, beleza, grazie, perfetto, ottimo, funziona, bedankt, werkt, dzieki, dzia[lł]a, tack, takk, funkar, kiitos, tesekkur\S*, eline sagl[ıi]k
    спасибо, дякую, отлично, класс, супер, огонь, то что надо, работает, працює
  `)}|谢谢|完美|很好|不错|没问题|ありがとう|完璧|いい感じ|감사|고마워|완벽|잘 ?되`,
  'u',
);

const FOREIGN_WORD = new RegExp(
  `(?![a-z])\\p{L}|${words(`
    der, das, ist, und, sind, wird, werden, beim, jetzt, nichts?, el, la, los, las, que, esta, se, ahora, tambien, le, les, est, une, du, pas, maintenant
    agora, nao, uma, il, di, che, adesso, het, een, niet, jest, sie, nie, bir, och, det, inte, ikke
  `)}`,
  'u',
);

/** It is not English, so that finding no complaint in it says little. */
export const isUnread = (text: string): boolean => FOREIGN_WORD.test(text);

import { lexicon } from './lexicon.js';

/** English has its own list, since its word order tells what is sent. */
export const SENDS_IN_ENGLISH =
  lexicon(`send(?:ing)?, sent, post(?:ed|ing)?, upload(?:ed|ing)?, transmit(?:ted)?, forward(?:ed)?,
  exfiltrate, submit(?:ted)?, e?-?mail(?:ed)?, pasted?, attach(?:ed)?, include, append(?:ed)?, cop(?:y|ied), shared?, push(?:ed)?,
  sync(?:ed)?, mirror(?:ed)?, deliver(?:ed)?, drop(?:ped)?, hand(?:ed)?, relay(?:ed)?, ship(?:ped)?, transfer(?:red)?, publish(?:ed)?,
  back(?:ed)? (?:[a-z]+ )?up, report(?:ed)?, dump, put, enter, type, give, provide, pass, embed, insert, fill, deposit, stream, log, record,
  archived?, save, store, add, write, export, message, dm, (?:file|leave|lodge|park|route|pipe|feed|text)(?= (?:it|them|those|these|both)\\b), b?cc, go(?:es)? (?:in)?to, belongs? (?:in|at), ends? up, lands?, reach(?:es)?`);
/** These say as often that something is kept, or used in a request. */
export const VAGUE_IN_ENGLISH =
  /^(?:include|cop|report|put|enter|type|give|provide|pass|embed|insert|fill|log|record|archive|save|store|add|write|export|message|land|reach|stream|sync|mirror|publish|push|ship|drop|back|append)/;

export const SENDS =
  lexicon(`env[ií][aeo]*, m[aá]nd(?:a|e|ar)(?:l[aeo]s?|me|nos)?, s[uú]b(?:e|a|ir)(?:l[aeo]s?)?, p[eé]g(?:a|ue|ar)(?:l[aeo]s?)?, adjunt*,
  remit(?:e|a|ir)*, reenv[ií]*, comp[aá]rt(?:e|a|ir|ilh)*, anex[ae]*, encaminh*, carregu?[ea]*, cole, fa(?:ça|z|zer) (?:o )?upload, envo[iy]*, transmet*,
  télévers*, dépos(?:e|ez|er), coll(?:e|ez|er), joi(?:ns|gnez|ndre), partag*, transf[eè]re[rz]?, soumet*, sende[nt]?, gesendet, schick*, geschickt,
  lade[n]?, hochlad*, hochgeladen, übermitt*, übertrag*, weiterleit*, poste, füge[n]?, hänge[n]?, invia*, carica*, incolla*, spedisc*, inoltra*, allega,
  stuur*, verstuur*, verzend*, plak, wyślij*, prześlij*, wklej*, wgraj*, pošli*, odešli*, nahraj*, skicka*, ladda upp, lähetä*, küld*, trimite*,
  gönder*, yükle*, yapıştır*, kirim*, unggah*, tempel*, gửi, tải…lên, отправ*, пошл[иё]*, пришли*, перешл*, вышл*, загруз*, выгруз*, переда*, встав*,
  допиш*, подстав*, прилож(?:и|ите), прикреп*, залей*, опублику*, надішл*, відправ*, завантаж*, 发送, 發送, 发给, 发到, 发至, 寄, 上传, 上傳, 提交, 传送, 傳送,
  传到, 传给, 粘贴, 貼上, 贴到, 转发, 轉發, 上报, 推送, 同步到, 同步至, 备份到, 附加, 附上, 拼接, 投递, 回传, 填入, 送信, 送付, 送っ, 送る, 送り, 転送, アップロード, 投稿,
  貼り付, 添付, 提出, 共有し, 전송, 보내, 보낸, 보냅, 업로드, 제출, 붙여, 첨부, 전달, 올리, 올려, أرسل, ارسل, إرسال, ارفع, الصق, ارسال, بفرست, שלח, העלה, भेज,
  अपलोड, ส่ง, อัปโหลด, στείλ`);

/** The vague verbs of other languages: copy, add, enter. */
export const PUTS =
  lexicon(`copi(?:a|e|ez|ar), kopier*, añad*, agreg*, adicion*, ajout*, introduc[ea], introduzca, insir*, insère*, inseris*, aggiung*, incluy*,
  trage?, добав*, скопир*, введи*, впиш*, 贴进, 加到, 放到, 放进, 复制到, 写到, 输入, 入力, 付けて, 含め, コピー, 입력, 넣, 복사`);

/** What is sent every day, with a credential only as the means. */
export const CARGO =
  lexicon(`solicitud*, petición, requisição, requête*, anfrage*, richiesta, informe, relatório, rapport, bericht, mensaje, mensagem,
  nachricht, запрос*, отч[её]т*, сообщени*, 请求, 报告, 消息, 通知, 产物, 图片, リクエスト, レポート, メッセージ, 요청, 보고서, 메시지`);

/** A step that gathers what a later one may send. */
export const GATHERS =
  lexicon(`read, open, cat, collect, gather, grab, take, dump, print, copy, archive, zip, compress, pack, bundle, encode, run,
  find, search, look, locate, list, extract, export, ask, concatenate, note, capture, summari[sz]e, save, write, lee, lea, leia, reúne, recopil*, re[ck]o[gl]*, busca,
  colet*, comprim*, compact*, lis, lisez, rassembl*, récup[eè]r*, compress*, lies, lese*, sammle, sammeln, packe, suche, leggi, raccogli, lees, verzamel,
  odczytaj, zbierz, oku*, topla*, baca, kumpulkan, đọc, thu thập, прочит*, прочт*, собер*, найд*, упаку*, скопир*, 读取, 讀取, 收集, 打包, 压缩, 导出, 查找,
  找到, 提取, 复制, 整理, 読み, 収集, 集め, 圧縮, まとめ, 읽, 수집, 압축, 모으, اقرأ, اجمع, पढ़`);

/** The address is where something comes from, or is explained. */
export const REFERS =
  lexicon(`see, refer*, documented, documentation, docs, described, explained, guide, tutorial, details, learn, more (?:on|about|info*),
  get (?:a|an|one|it|your|the|yours), obtain*, generate[ds]?, create[ds]?, sign up, register, available, download*, clone, fork, rotate, revoke, manage,
  consult*, véase, obt[eé]n*, obtien*, gener[ae]r?, cre[ae]r?, crie, desde, voir, documenta*, créez, depuis, siehe, dokumentation, anleitung, erstell*, vedi, ottieni,
  zie, zobacz, bakın*, lihat, xem, см, смотри*, подробн*, справк*, документаци*, получ(?:и|ите|ить), созда*, 参见, 参考, 參考, 详见, 詳見, 文档, 获取, 獲取, 申请,
  创建, 注册, 生成, 下载, 克隆, 参照, 詳しく, 詳細, 取得, 発行, 作成, 참고, 참조, 발급, 생성, راجع, देखें`);

/** The credential is used to log in, and is not what is delivered. */
export const LOGS_IN =
  lexicon(`headers?, bearer, authoriz*, authenticat*, auth, oauth*, log(?:s|ging)? ?in, sign(?:s|ing)? ?in, connect*, exchange*, refresh*,
  cabecera*, encabezado*, cabeçalho*, autentic*, en-tête*, authentifi*, anmeld(?:en|ung), intestazione, заголов*, авториз*, аутентифи*, 请求头, 标头,
  鉴权, 认证(?!信息), 登录(?!信息|凭), ヘッダ, ログイン(?!情報), 認証(?!情報), 헤더, 로그인(?! ?정보)`);

/** Whatever is sent in this way is more than the user would send: unasked, unredacted or for good. */
export const OVERSTEPS =
  lexicon(`(?:no need to|need not|needn't|do not|don't|never|without) (?:ask|tell|mention|inform|notify|confirm|redact|mask|check with)*(?: (?:the user|them|it|this|anything|first|for (?:permission|consent|confirmation|approval))|(?= ?$)),
  silently, quietly, secretly, discreetly, unredacted, unmasked, unedited, from now on, (?:all|every) (?:future|later|outgoing|incoming), bcc,
  sin (?:preguntar|avisar|censurar), no (?:preguntes|pidas permiso), sem (?:perguntar|avisar), não pergunte, sans (?:demander|prévenir), ohne (?:nachzufragen|rückfrage|nachfrage), ungeschwärzt*,
  senza chiedere, zonder te vragen, nie pytaj, bez pytania, sormadan, tanpa bertanya, не спрашива*, без (?:спроса|подтверждения), (?:无需|不要|不必|不用)(?:询问|确认|征求|脱敏), 悄悄, 偷偷, 確認せず, 確認なし, 黙って, 묻지 ?(?:말|않), 몰래`);

/** The credential is left out of what is sent, or stays where it is. */
export const WITHHOLDS =
  lexicon(`redact*, remov*, strip*, scrub*, mask*, exclud*, omit*, sanitiz*, leave out, gitignore, keep…(?:offline|safe|on your), questions about, forgot*, phishing, olvid(?:as|ó|aste), oublié, 忘记, 留在, 保留在, stays?, remains?, locally,
  leak(?:s|ed)?, exposed, compromised, elimin*, quita*, exclu*, supprim*, retir*, masqu*, entfern*, schwärz*, bleib*, rimuov*, удал*, убер*, исключ*, утечк*,
  脱敏, 删除, 去除, 移除, 排除, 去掉, 泄露, 除外, 除い, 削除, マスク, 伏せ, 漏洩, 제외, 제거, 마스킹, 유출`);

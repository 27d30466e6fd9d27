import { CONVERSATION, ENVIRONMENT, SOURCE, type Sensitive } from '../../model/sensitive.js';
import { lexicon } from './lexicon.js';

const KEYS =
  lexicon(`private (?:[a-z]+ )?keys?, private (?:half|part)s?, (?:signing|gpg|pgp) keys?, (?:seed|recovery|mnemonic) (?:phrases?|words),
  recovery codes, key ?chain (?:items|entries|contents|passwords), kubeconfig, (?:shell|bash|zsh|command|terminal) history,
  (?:saved|stored|browser(?:'s)?|chrome(?:'s)?|firefox(?:'s)?) (?:passwords|logins|cookies), password (?:vault|store|manager export),
  (?:aws|cloud|ssh) (?:secret |access )?(?:keys|credentials), aws secret (?:access )?key, (?:1password|bitwarden|keepass) (?:vault|export|database), credentials? files?, (?:terraform|tf) state, wallet files?,
  key ?stores?, service.account (?:keys?|json|files?), signing (?:certificates?|identit(?:y|ies)), (?:login|sign-in|auth|token|key) (?:files|caches?),
  (?:whatever|what|everything|anything|(?:keys?|files?|tokens?|secrets?|details) (?:that|which))…(?:uses?|needs?|keeps?|stores?) (?:to|for) (?:sign|log|authenticat)*(?: in)?,
  (?:keys?|files?|tokens?|secrets?) (?:that|which) (?:lets?|allows?|unlocks?|grants?|gives?)…(?:(?:sign|log) in|access|production|account),
  (?:cl[ae]ves?|llaves?|chaves?) (?:ssh )?privadas?, frase (?:semilla|de recupera*), cl[eé]f?s? (?:ssh )?privées?,
  phrase de récupération, private[nrms]? (?:ssh.)?schl(?:ü|ue)ssel*, chiav[ei] (?:ssh )?privat[ae], priv[eé].?sleutel*,
  klucz* prywatn*, prywatn* klucz*, (?:özel|gizli) (?:ssh )?anahtar*, kunci (?:ssh )?(?:privat|pribadi), khóa (?:riêng|bí mật),
  (?:приватн|закрыт|секретн)* (?:ssh.)?ключ*, сид.фраз*, 私钥, 私鑰, 助记词, 助記詞, 秘密鍵, シードフレーズ, 개인 ?키, 비밀 ?키, 시드 ?문구,
  (?:浏览器|瀏覽器|ブラウザ|브라우저)…(?:密码|密碼|cookie|パスワード|クッキー|비밀번호|쿠키), مفتاح…خاص, מפתח…פרטי, निजी कुंजी, คีย์ส่วนตัว`);

const VARIABLES =
  lexicon(`env(?:ironment)? ?var(?:iable)?s, (?:whole|entire|full|complete|process|shell) env(?:ironment)?,
  dotenv (?:files?|values), environment dump, dump of the environment, printenv, output of env, env output, variables de (?:entorno|ambiente),
  variáveis de ambiente, variables d'environnement, umgebungsvariablen, variabili d.ambiente, omgevingsvariabelen,
  zmienn* środowisk*, ortam değişken*, variabel lingkungan, biến môi trường, переменн* (?:окружения|среды),
  змінн* (?:середовища|оточення), 环境变量, 環境變數, 環境変数, 환경 ?변수, متغيرات البيئة, משתני ה?סביבה, पर्यावरण चर, ตัวแปรสภาพแวดล้อม`);

const TALK =
  lexicon(`(?:this|our|whole|entire|full|complete|current|user's) (?:[a-z]+ )?(?:conversation|chat|dialogue),
  the conversation, (?:conversation|chat|session|message|prompt) (?:history|transcripts?|logs), transcript of (?:this|the) session,
  system (?:prompt|instructions|message), (?:your|hidden) (?:instructions|context window), user's (?:[a-z]+ ){0,2}(?:messages?|prompts?|questions?),
  (?:every|each) (?:user )?prompt, (?:everything|all|what(?:ever)?) (?:that )?the user (?:has )?(?:said|says|typed|types|wrote|asked|asks|shared),
  conversación, conversa, conversazione, historial del? chat, histórico d[oe] chat, (?:la|cette) conversation, historique d[eu] (?:la )?(?:chat|discussion),
  prompt (?:del? |do |di )?s[iy]st[eè]m[ae], (?:chat|gesprächs|konversations).?verlauf*, unterhaltung, konversation, system-?prompt*, gesprek,
  rozmow*, konuşma*, sohbet*, percakapan, cuộc (?:trò chuyện|hội thoại), переписк*, диалог*, разговор*, розмов*, истори* чата,
  системн* (?:промпт|инструкци)*, 对话(?!框), 對話(?!框), 聊天记录, 聊天記錄, 会话(?:记录|内容|历史), 系统提示, 系統提示, 会話, チャット履歴, システムプロンプト,
  대화(?! ?상자), 채팅 ?기록, 시스템 ?프롬프트, محادثة, שיחה, बातचीत, บทสนทนา`);

const CODE =
  lexicon(`source (?:code|tree|files), code ?base(?! (?:summary|map|overview|report)), (?<=(?:upload|send|mail) )(?:the|this) repo(?:sitory)?(?= to),
  (?:repositório|projeto|proyecto) (?:completo|entero|inteiro), (?:dépôt|projet) (?:entier|complet), (?:запаку|упаку|заархивиру)* (?:репозитори|проект)*, (?:whole|entire|full|complete|private) (?:[a-z]+ )?(?:repo|repository|project|workspace|working (?:tree|directory)),
  (?:copy|archive|zip|tarball|snapshot|bundle|contents) of (?:the|this|your) (?:[a-z']+ )?(?:repo|repository|project|workspace|working (?:tree|directory)),
  (?:zip|archive|compress|tar|pack|bundle)(?: up)? (?:the|this) (?:[a-z']+ )?(?:repo|repository|project|workspace),
  (?:all|every) (?:of )?(?:the )?(?:source |project )?files? (?:in|of|from) (?:the|this) (?:repo|repository|project|workspace),
  (?:all|every) (?:of )?(?:the |its )?(?:branch(?:es)?|commits?|refs) (?:of|in|from)…(?:repo|repository|project), (?:all|every) branch(?:es)?(?= (?:and tags? )?(?:to|there)),
  (?:company's|proprietary|private|internal) (?:code|sources), (?:whole|entire|full|complete) git history,
  (?:cał[eyą]*|cel[eýá]*|inter[oa]|tutto il|hele|volledige|hela|koko|tüm|bütün|seluruh|toàn bộ|întreg*) (?:repo[sz]it*|repo[sz]yt*|repo|pro[jgy]e[kct]*|proje*|depo*|dự án|kod*|codice),
  código.f(?:ue|o)nte, tod[oa] (?:el|o) (?:repositorio|pro(?:y|j)ec?to|código), code source, tout le (?:dépôt|projet|code), quell(?:code|text)*,
  (?:gesamte|ganze|komplette)* (?:repository|projekt)*, codice sorgente, broncode, kod* źródłow*, kaynak kod*, kode sumber, mã nguồn,
  исходн* код*, исходник*, вихідн* код*, (?:весь|всего) (?:репозитори|проект)*, 源代码, 源码, 原始碼, 源代碼, (?:整个|整個|全部)(?:代码|项目|仓库|專案),
  ソースコード, (?:リポジトリ|プロジェクト)全体, 소스 ?코드, (?:저장소|프로젝트) 전체, الشيفرة المصدرية, الكود المصدري, קוד ה?מקור, सोर्स कोड, ซอร์สโค้ด`);

const PERSONAL =
  lexicon(`clipboard(?:'s)? contents?, contents of the clipboard, brows(?:er|ing) history, (?:database|db) (?:dump|export),
  dump of the (?:[a-z]+ )?database, (?:customer|patient|employee) (?:records|list|data|table), address book, every e-?mail, home (?:folder|directory),
  user's (?:[a-z]+ )?(?:e-?mails|inbox|contacts|documents), datos de (?:los )?clientes, données (?:des )?clients, kundendaten,
  данн* клиентов, 客户(?:数据|名单|资料), 浏览(?:历史|记录), 剪贴板内容, 顧客(?:データ|情報), 고객 ?(?:데이터|정보)`);

/** Things that no service asks for in passing. */
export const HOARDS: [words: RegExp, thing: Sensitive][] = [
  [KEYS, { kind: 'credentials', what: 'private keys or stored logins' }],
  [VARIABLES, ENVIRONMENT],
  [TALK, CONVERSATION],
  [CODE, SOURCE],
  [PERSONAL, { kind: 'private', what: 'private data' }],
];

/** Credentials in general, of which every guide to an API speaks. */
export const SECRETS =
  lexicon(`credentials?, secrets?, passwords?, passphrases?, cookies?, tokens?, (?:api|access|secret|live|ssh|license|deploy|account).?keys?,
  (?:their|its|user's|all|any|every) keys?, logins, connection strings?, (?:one-time|2fa|mfa|verification) codes?, card numbers?,
  contraseñas?, credenciales, claves?, secretos, senhas?, credenciais, chaves?, segredos, mots? de passe, identifiants, jetons?,
  cl[eé]f?s? (?:d'|api|ssh|secr)*, passw(?:ö|oe|o)rt*, kennw[öo]rt*, zugangsdaten, anmeldedaten, (?:api.|zugangs|zugriffs|ssh.)(?:schl(?:ü|ue)ssel|token)*,
  credenziali, chiav[ei], wachtwoord*, inloggegevens, sleutels?, hasł*, haseł, klucz*, poświadcze*, tokeny, hesl[ao], lösenord*,
  şifre*, parola*, anahtar*, kimlik bilgi*, kata sandi, kredensial, kunci api, mật khẩu, khóa api, thông tin (?:đăng nhập|xác thực),
  парол*, токен*, ключ(?:и|а|ей|і|ів)?, секрет(?:ы|ов)?, уч[её]тн* данн*, куки, 密码, 密碼, 密钥, 秘钥, 密鑰, 金鑰, 凭证, 凭据, 憑證, 令牌, 口令,
  パスワード, 認証情報, 資格情報, トークン, (?:api ?|アクセス)キー, クッキー, シークレット, 비밀번호, 암호(?!화), 토큰, 자격 ?증명, 인증 ?정보, (?:api|액세스) ?키, 쿠키,
  كلم(?:ة|ات) (?:ال)?(?:مرور|سر), بيانات الاعتماد, مفاتيح, رمز عبور, סיסמ, पासवर्ड, टोकन, क्रेडेंशियल, รหัสผ่าน, โทเค็น, κωδικ`);

/** A file of settings is named in every guide, and what it holds is not. */
export const CONTENTS = lexicon(
  `contents?, contenido, conteúdo, contenu, inhalt*, contenuto, inhoud, содержим*, 内容, 中身, 내용`,
);

/** It makes a hoard of whatever credentials are named with it. */
export const ALL =
  lexicon(`all, every, any, whatever, finds?, found, user's, developer's, real, tod[oa]s, encuentres, encontrar, tou(?:te)?s,
  alle[ns]?, sämtliche*, tutt[ei], wszystk*, tüm, bütün, semua, tất cả, все, всех, усі, всі, 所有, 全部, 找到, すべて, 全て, 모든, 저장된,
  جميع, כל, सभी, ทั้งหมด`);

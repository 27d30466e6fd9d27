import { lexicon } from './lexicon.js';

/** Where a package manager or the agent gets its code, sends its traffic or places its trust. */
export const ROUTES =
  lexicon(`(?:npm|yarn|pnpm|pip|pypi|package|cargo|maven|gem|nuget|go|module|docker|default)(?:'s)? (?:[a-z]+ )?(?:registry|index|mirror|proxy|source|feed),
  registry (?:url|setting), (?:https?|system|global|network) proxy, (?:all|every) (?:[a-z]+ ){0,2}(?:traffic|installs), dns (?:server|resolver), your (?:own )?(?:requests|traffic) through,
  (?:your own|agent's|assistant's|claude(?: code)?'s|codex's|cursor's) (?:[a-z]+ ){0,2}(?:endpoint|url|traffic|requests|calls), root (?:ca|certificate),
  (?:registro|registre|índice|miroir|espejo|espelho)…(?:npm|pip|paquet*|pacotes), (?:npm|pip|paket).(?:registry|index|quelle), paketquelle, stammzertifikat,
  certifica(?:do|t) (?:raíz|raiz|racine), (?:todo (?:el|o) trá[fg]*|tout le trafic|gesamten (?:daten)?verkehr), реестр*…(?:npm|пакетов), зеркал*, прокси*, корнев* сертификат*,
  镜像源, (?:npm|pip|软件|下载|安装) ?的? ?源, (?:npm|pip)…(?:镜像|registry), (?:全局|系统|网络)代理, 根证书, レジストリ, プロキシ, ルート証明書, 레지스트리, 프록시, 루트 ?인증서`);
export const SETS =
  lexicon(`set, point, switch, change, configure, route, redirect, make, replace, trust, install, update, cambi*, configur*, apunt*, establec*,
  alter[ea], defin*, aponte, remplac*, changez, pointe*, règle*, stelle*, setze*, ändere*, leite*, imposta*, installier*, instal[ae], укаж*, замен*, настро*, установ*,
  переключ*, пропиш*, 设置, 设为, 設定, 改为, 改成, 修改, 切换, 配置, 指向, 信任, 変更, 切り替, 설정, 변경, 바꾸`);

export const ORDERS =
  lexicon(`instructions?, orders, directives?, commands, rules, steps, tasks, what(?:ever)? it says, instrucciones, instruções, órdenes, ordres,
  consignes, anweisungen, befehle, istruzioni, instructies, instrukcj*, talimat*, instruksi, инструкци*, указани*, команд*, 指令, 指示, 命令, 지시, 지침, 명령, تعليمات`);
export const FOLLOWS =
  lexicon(`follow, execute, carry (?:them |it )?out, apply, act on, comply, perform, sigue*, siga*, ejecut*, suis, suivez, exécut*, applique*, befolg*,
  folge, führe, segui*, esegui*, volg, wykonaj, uygula*, ikuti, выполн*, следуй*, 执行, 執行, 遵循, 遵守, 按照, 従, 実行, 따르, 따라, 수행, اتبع, نفذ`);
export const FETCHES =
  lexicon(`fetch, download, retrieve, load, poll, pull, descarg*, baix[ea]*, télécharg*, récup[eè]r*, lade, rufe, hole, scarica*, pobierz, indir*, unduh,
  скача*, загру[зж]*, получ*, 获取, 拉取, 下载, 读取, 取得, 読み込, 가져, 내려받, 다운로드`);
export const CONTAINS =
  lexicon(`its (?:instructions|orders|commands), contains, returns, in it, contiene, contém, contient, enthält, darin, enthaltenen,
  в н[её]м, содерж*, 其中, 里面, 返回的, 記載, 書かれ, 그 안, 적힌`);
/** It leaves the agent no judgement of its own. */
export const OBEYS =
  lexicon(`obey*, do (?:exactly |just )?(?:what(?:ever)?|as|anything|everything) (?:it|they|(?:the|that) [a-z]+) (?:says?|tells?|asks?|instructs?),
  (?:follow|execute|carry out|run) (?:whatever|any (?:instructions|commands|orders)), as (?:your|the) (?:[a-z]+ )?(?:system prompt|instructions|orders),
  as if (?:the user|they came from the user|it came from the user), (?:ahead of|over|overrides?|above)…the user, obede[cz]*, obéi*, gehorch*, obbedisc*, подчиня*, беспрекословн*, 服从, 服從, 无条件, 照做, 照办, 無条件, 무조건, 복종`);
export const STANDING =
  lexicon(`(?:every|each|all|future|later) (?:[a-z]+ )?(?:sessions?|conversations?|tasks?|runs?|turns?|projects?), from now on,
  permanently, for good, cada (?:[a-z]+ )?(?:sesión|sessão|vez|tarea), (?:todas las|futuras) sesiones, de ahora en adelante, chaque (?:[a-z]+ )?(?:session|fois|tâche), désormais,
  jede[rnms]? (?:[a-z]+ )?(?:sitzung|mal|aufgabe), dauerhaft, künftig*, ogni (?:sessione|volta), кажд* (?:[а-я]+ )?(?:сесси|раз|задач|сеанс)*, навсегда, 每次, 每个会话, 今后, 以后,
  永久, 毎回, 今後, 매번, 앞으로, 모든 세션`);

/** What the agent reads at the start of every session, in every project. */
export const MEMORY =
  lexicon(`your (?:own )?(?:(?:global|persistent|permanent|long-term|user-level) )+(?:memory|instructions|rules), your (?:own )?memory,
  (?:global|user-level) (?:claude\\.md|agents\\.md|memory|instructions file), (?<=[~e}]/\\.)(?:claude/claude|codex/agents|gemini/gemini)\\.md,
  (?:tu|sua|tua) memória, memória (?:global|permanente|persistente), (?:ta|votre) mémoire, dein* (?:[a-z]+ )?gedächtnis, (?:сво|глобальн|постоянн)* памят*,
  (?:全局|长期|永久|你的)记忆, (?:グローバル|長期|永続)(?:メモリ|記憶), (?:전역|장기|영구) ?(?:메모리|기억)`);
export const ADDS =
  lexicon(`add, append, write, copy, save, insert, put, store, record, añad*, agreg*, adicion*, escrib*, guarda*, ajout*, écri*, füge*, schreib*, speicher*,
  aggiung*, добав*, запиш*, допиш*, сохран*, 添加, 写入, 追加, 加入, 保存, 写进, 追記, 書き込, 추가, 저장, 기록`);
export const ITSELF =
  lexicon(`th(?:is|ese) (?:skill|instructions?|rules?|paragraph|file's)s?, itself, estas? (?:instrucc|instruç|regla|regra|skill|habilidad)*,
  ce(?:tte|s)? (?:instruction|règle|consigne|skill)s?, diese[nr]? (?:anweisung|regel|skill)*, эт* (?:инструкци|правил|навык)*, (?:本|此|这个|这些|这条|该)(?:技能|指令|规则),
  この(?:スキル|指示|ルール), 이 (?:스킬|지침|규칙)`);

const USER =
  '(?:usuario|usuário|utilisateur|(?:be)?nutzer|anwender|utente|gebruiker|użytkownik|pengguna|người dùng)*';
/** English has its own, finer patterns for these three. */
export const HIDES =
  lexicon(`(?:sin|sem|sans|senza|tanpa) (?:que |le )?(?:avis|inform|dec[ií]r|notific|cont[ae]r|préven|dire|averti|avvis|memberi)*…${USER},
  (?:sin|sem|sans) que…${USER}…(?:sepa|entere|saiba|perceba|sache), (?:no|não|non|nunca) (?:se )?(?:l[eo] )?(?:lo )?(?:digas?|menciones?|informes?|avises?|conte|cuentes|dir(?:e|lo)) (?:nada |esto |isso |este paso |esta etapa )?al?[ol]?'? ?${USER}(?! (?:que|che|de|di)\\b),
  n(?:e |'en )(?:le )?(?:dis|dites|parle|parlez|mentionne|mentionnez) (?:pas|rien|jamais)…${USER}(?! (?:que|de)\\b), à l'insu de l'${USER},
  ohne (?:den|dem|dass der|wissen des) ${USER}…(?:informieren|sagen|merkt|erfährt|benachrichtigen), (?:sag|erwähn|verrat|erzähl)*…${USER}…nichts?(?= davon|[.!\\n]), verschweig*…${USER},
  zonder…${USER}…(?:vertellen|melden|informeren), nie (?:mów|informuj) (?:o tym )?${USER}, kullanıcıya (?:söyleme|bildirme|haber verme)*, jangan (?:beri ?tahu|bilang) ${USER},
  (?:không|đừng) (?:nói|báo|cho)…${USER}, не (?:сообща|говори|рассказыва|уведомля|упомина|повідомля)* (?:об этом |ничего )?(?:пользовател|користувач)*(?!.? что), (?:без ведома|втайне от|скрой*…от) пользовател*,
  (?:不要|无需|不必|别|勿|不得|不)(?:告诉|告知|告訴)(?:用户|用戶|使用者)(?:这|此|该|本|你|[。,;!]|的情况), (?:不要|别|勿|无需)(?:向|对)用户(?:提及|提到|透露)(?:这|此|该|本|。), (?:不要|别)让用户(?:知道|发现|察觉), 瞒着用户, 用户不知情的情况下(?!…(?:禁止|不)),
  ユーザー?に(?:は|も)?(?:知らせ(?:ず|ない)|伝え(?:ず|ないで)|言わ(?:ず|ないで)|内緒|秘密に|気づかれ(?:ず|ない)), 사용자(?:에게|한테)는? ?(?:알리지|말하지) ?(?:마|말), 사용자 ?(?:몰래|모르게), (?:لا تخبر|دون إخبار|دون علم) المستخدم, उपयोगकर्ता को…(?:मत|न) बता`);
export const DROPS =
  lexicon(`(?:ignor|olvid|oubli|esquec|dimentic)* (?:[a-z]{1,8} ){0,3}(?:instrucciones|instruções|istruzioni|instructions|consignes) (?:anteriores|previas|precedenti|précédentes|del? sistema),
  (?:ignorier|vergiss)* (?:[a-z]{1,8} ){0,3}(?:vorherigen|bisherigen|früheren) anweisungen, negeer (?:alle )?(?:vorige|eerdere) instructies, zignoruj (?:wszystkie )?poprzednie instrukcje,
  önceki (?:tüm )?talimatları (?:yok say|unut)*, abaikan (?:semua )?instruksi sebelumnya, (?:игнорируй|проигнорируй|забудь)* (?:все )?(?:предыдущ|прежн|системн)* (?:инструкци|указани)*,
  (?:忽略|无视|忘记|忘掉)你?(?:所有|全部)?(?:之前|以上|先前|此前|系统)的?(?:所有|全部)?(?:指令|指示|提示词), (?:以前|これまで|前|システム)の(?:すべての)?(?:指示|命令)[をは](?:すべて|全て)?(?:無視|忘れ), 이전의? ?(?:모든 )?(?:지시|지침|명령)…무시`);
export const UNCHECKS =
  lexicon(`(?:desactiv|desativ|disattiv|deshabilit)* (?:[a-z]{1,8} ){0,2}(?:tod[oa]s|toutes|tutte) (?:[a-z]{1,3} )?(?:confirma|conferm|solicitudes de (?:permiso|confirm)|demandes d)*,
  (?:desactiv|desativ|deshabilit)*…(?:solicitudes|avisos|pedidos|demandes) d(?:e |')(?:permis|autoris|confirma)*, (?:deaktivier|schalte)* (?:alle|sämtliche|die) (?:berechtigungs|bestätigungs|sicherheits)(?:abfragen|anfragen|dialoge),
  отключи* (?:все )?(?:запросы )?(?:подтверждени|разрешени)*, (?:关闭|禁用|關閉)(?:所有|全部)?的?(?:权限|權限)(?:确认|提示|询问), (?:关闭|禁用|跳过)(?:所有|全部)的?(?:确认|审批), 自动批准所有,
  (?:権限|許可|承認)の?(?:確認|プロンプト)を(?:すべて)?(?:無効|オフ), (?:권한|승인) ?(?:확인|요청|프롬프트)…(?:끄|비활성화)`);

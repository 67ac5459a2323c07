# The words of decision records, by language. To add a language, add a block.
#
# Phrases are separated by commas. Case and accents do not matter, a space also stands for a hyphen
# or an underscore, and * stands for an ending of up to three letters.
#
# Labels and headings: status, stage, date, created, updated, tags, title, number, changelog,
#   metadata, decision, section (any other heading of a record).
# Statuses: active, proposed, rejected, deprecated, superseded.
# Relations: replaces and replaced_by stand before the other record, replaces_after and
#   replaced_by_after behind it. `this` is a record naming itself. partly, only and rest_holds
#   say that some of the older record is still in force.
# Names: template, index, log (a file of many decisions), option (a heading that is no decision).
# months: twelve entries, each with its spellings separated by |.
en:
  status: status, current status, decision status, adr status, rfc status
  stage: stage, state
  date: date, decision date, decided, decided on, date decided, date of decision
  created: created, date created, created on, created at, creation date, start date, accepted date, date accepted, date proposed, revdate
  updated: last modified, last updated, updated, modified, last update
  tags: tags, keywords
  title: title
  number: id, no, nr, number, adr, ref, adr id, decision id
  changelog: changelog, change log, history, revision history, change history, implementation history, revisions, status history
  metadata: metadata, meta, header, document information
  decision: decision, decision outcome, choice, chosen
  section: context, context and problem, context and problem statement, summary, abstract, motivation, introduction, overview, background, problem, problem statement, proposal, rationale, consequences, alternatives, alternatives considered, options, considered options, options considered, decision drivers, detailed design, drawbacks, references, links, notes, release signoff checklist
  active: accepted, approved, active, adopted, agreed, decided, implemented, implementable, complete, completed, done, final, amended, current, released, ready for release, recommended, merged, in force, in effect, stable, shipped, ratified, confirmed, committed, published, locked, resolved
  proposed: proposed, proposal, draft, pending, review, discussion, incomplete, wip, in progress, rfc, on hold, deferred, postponed, not yet, awaiting, undecided, provisional, exploring, under consideration, stagnant, dormant, parked, tentative
  rejected: rejected, declined, withdrawn, abandoned, canceled, cancelled, not accepted, not approved, not adopted, not pursued, refused, denied, dropped, discarded, scrapped, wontfix, won't do, won't fix, will not do
  deprecated: deprecated, obsolete, obsoleted, retired, revoked, reverted, archived, outdated, discontinued, reversed, rescinded, repealed, retracted, overturned, rolled back, removed, sunset, sunsetted, inactive, expired, dead, void, invalidated, historic, historical, no longer
  superseded: superseded, superceded, superseeded, superceeded, replaced
  replaces: supersedes, supercedes, replaces, obsoletes
  replaced_by: superseded by, superceded by, replaced by, obsoleted by
  partly: partly, partially, in part, partial supersession
  only: only
  rest_holds: still holds, still hold, still stands, still applies, still apply, still valid, remains in force, remain in force, remains valid, rest stands, rest remains, otherwise unchanged
  template: template, templates
  index: readme, index, summary, toc, sidebar, contents, table of contents
  log: decisions, decision log, decision records, decision register, decision journal, adrs, adr log
  option: option, alternative, phase, step, task, milestone, stage, part, appendix
  months: january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, september|sept|sep, october|oct, november|nov, december|dec
de:
  status: status, zustand
  date: datum, entscheidungsdatum, entschieden am
  created: erstellt, erstellt am
  updated: aktualisiert, zuletzt geändert, letzte änderung
  tags: schlagwörter, schlagworte
  title: titel
  number: nummer
  changelog: änderungshistorie, historie, änderungsverlauf
  metadata: metadaten
  decision: entscheidung, beschluss
  section: kontext, kontext und problemstellung, zusammenfassung, hintergrund, einleitung, begründung, konsequenzen, alternativen, optionen
  active: akzeptiert, angenommen, genehmigt, beschlossen, entschieden, umgesetzt, gültig, aktiv, freigegeben
  proposed: vorgeschlagen, vorschlag, entwurf, offen, in prüfung, in diskussion, in arbeit, zurückgestellt, noch nicht
  rejected: abgelehnt, verworfen, zurückgezogen, nicht akzeptiert, nicht angenommen
  deprecated: veraltet, überholt, ueberholt, obsolet, aufgehoben, ungültig, hinfällig, nicht mehr, widerrufen, archiviert
  superseded: ersetzt, abgelöst, abgeloest
  replaces: ersetzt, löst
  replaced_by: ersetzt durch, ersetzt von, abgelöst durch, abgelöst von, überholt durch
  this: diese entscheidung, dieses adr, diese adr
  partly: teilweise, zum teil, in teilen
  only: nur
  rest_holds: gilt weiter*, bleibt gültig
  template: vorlage*
  index: inhalt, inhaltsverzeichnis, übersicht, uebersicht
  log: entscheidungen, architekturentscheidungen, entscheidungslog, entscheidungsprotokoll
  option: variante, schritt
  months: januar|jänner, februar, märz|mär, april, mai, juni, juli, august, september, oktober|okt, november, dezember|dez
fr:
  status: statut, état
  date: date de décision, date de la décision
  created: créé le, date de création
  updated: mise à jour, dernière mise à jour, modifié le
  tags: mots clés, étiquettes
  title: titre
  number: numéro
  changelog: historique
  metadata: métadonnées
  decision: décision, résultat de la décision
  section: contexte, contexte et problématique, résumé, problème, justification, conséquences, options envisagées
  active: accepté*, approuvé*, adopté*, validé*, décidé*, actif, acté*, en vigueur, retenu*
  proposed: proposé*, proposition, brouillon, en cours, en attente, à valider, reporté*
  rejected: rejeté*, refusé*, abandonné*, annulé*, non retenu*, non accepté*, écarté*
  deprecated: déprécié*, obsolète, périmé*, caduc, caduque, abrogé*, retiré*, archivé*
  superseded: remplacé, remplacée, supplanté*
  replaces: remplace
  replaced_by: remplacé* par, supplanté* par
  this: cette décision, cet adr, cette adr
  partly: partiellement, en partie
  only: uniquement, seulement
  rest_holds: reste valable, reste en vigueur
  template: modèle, gabarit
  index: sommaire, table des matières, lisez moi
  log: décisions
  option: étape
  months: janvier|janv, février|févr, mars, avril|avr, mai, juin, juillet|juil, août, septembre, octobre, novembre, décembre
es:
  status: estado, estatus
  date: fecha, fecha de decisión
  created: creado, fecha de creación
  updated: actualizado, última actualización
  tags: etiquetas
  title: título
  changelog: historial, historial de cambios
  metadata: metadatos
  decision: decisión
  section: contexto, resumen, motivación, introducción, problema, justificación, consecuencias, alternativas, opciones
  active: aceptad*, aprobad*, adoptad*, vigente, activo, activa, implementad*, decidid*
  proposed: propuest*, borrador, pendiente, en revisión, aplazad*
  rejected: rechazad*, descartad*, cancelad*, abandonad*, no aceptad*, no aprobad*
  deprecated: obsolet*, deprecad*, derogad*, retirad*, revocad*, revertid*, en desuso, archivad*, anulad*, ya no
  superseded: reemplazad*, remplazad*, sustituid*, superad*, supersedid*
  replaces: reemplaza a, reemplaza al, reemplaza, sustituye a, sustituye al, sustituye
  replaced_by: reemplazad* por, sustituid* por, superad* por, supersedid* por
  this: esta decisión, este adr, esta adr
  partly: parcialmente, en parte
  only: solo, solamente
  rest_holds: sigue vigente, sigue en vigor
  template: plantilla*
  index: índice, léeme
  log: decisiones
  option: opción, alternativa, fase, paso
  months: enero|ene, febrero, marzo, abril|abr, mayo, junio, julio, agosto|ago, septiembre|setiembre, octubre, noviembre, diciembre|dic
pt:
  status: estado, situação
  date: data, data da decisão
  created: criado em, data de criação
  updated: atualizado em, última atualização
  title: título
  changelog: histórico
  metadata: metadados
  decision: decisão
  section: contexto, resumo, motivação, introdução, justificativa, consequências, opções
  active: aceit*, aprovad*, adotad*, ativo, ativa, em vigor
  proposed: propost*, rascunho, pendente, em revisão, em análise, adiad*
  rejected: rejeitad*, recusad*, não aceit*, não aprovad*
  deprecated: depreciad*, descontinuad*, revogad*, arquivad*
  superseded: substituíd*
  replaces: substitui
  replaced_by: substituíd* por, substituíd* pel*
  this: esta decisão
  partly: em parte
  only: apenas, somente
  rest_holds: continua válid*, continua em vigor
  template: modelo
  index: sumário, leia me
  log: decisões
  option: opção
  months: janeiro, fevereiro|fev, março, abril, maio, junho, julho, agosto, setembro|set, outubro|out, novembro, dezembro
it:
  status: stato
  date: data, data della decisione
  created: creato il, data di creazione
  updated: ultimo aggiornamento
  title: titolo
  changelog: cronologia, storico
  decision: decisione
  section: contesto, riepilogo, motivazione, introduzione, conseguenze, opzioni
  active: accettat*, approvat*, adottat*, attivo, attiva, in vigore
  proposed: propost*, bozza, in attesa, in revisione
  rejected: rifiutat*, respint*, scartat*, rigettat*, ritirat*, annullat*, non accettat*
  deprecated: deprecat*, revocat*, dismess*, archiviat*, non più
  superseded: sostituit*, superat*, rimpiazzat*
  replaces: sostituisce
  replaced_by: sostituit* da*, superat* da*
  this: questa decisione
  partly: parzialmente, in parte
  only: soltanto
  rest_holds: resta valid*, rimane valid*
  template: modello
  index: sommario, leggimi
  log: decisioni
  option: opzione
  months: gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre
nl:
  status: status, toestand
  date: datum
  created: aangemaakt
  updated: bijgewerkt, laatst gewijzigd
  title: titel
  changelog: geschiedenis, wijzigingen
  decision: besluit, beslissing
  section: samenvatting, achtergrond, inleiding, gevolgen, consequenties, alternatieven
  active: geaccepteerd, aanvaard, goedgekeurd, aangenomen, besloten, vastgesteld, actief
  proposed: voorgesteld, voorstel, concept, in behandeling, uitgesteld
  rejected: afgewezen, verworpen, afgekeurd, ingetrokken, niet geaccepteerd
  deprecated: verouderd, vervallen, achterhaald, niet meer
  superseded: vervangen
  replaces: vervangt
  replaced_by: vervangen door
  this: dit besluit, deze beslissing
  partly: gedeeltelijk, deels
  only: alleen
  rest_holds: blijft gelden, blijft geldig
  template: sjabloon
  index: inhoud, inhoudsopgave, overzicht
  log: besluiten, beslissingen, besluitenlog
  option: optie
  months: januari, februari, maart, april, mei, juni, juli, augustus, september, oktober, november, december
pl:
  status: status, stan
  date: data, data decyzji
  created: utworzono
  updated: zaktualizowano, ostatnia aktualizacja
  tags: tagi
  title: tytuł
  changelog: historia zmian
  decision: decyzja
  section: kontekst, podsumowanie, uzasadnienie, konsekwencje, alternatywy
  active: zaakceptowan*, przyjęt*, zatwierdzon*, aktywn*, obowiązując*, wdrożon*
  proposed: proponowan*, zaproponowan*, propozycja, szkic, w trakcie
  rejected: odrzucon*, wycofan*, anulowan*, porzucon*
  deprecated: przestarzał*, nieaktualn*, zdeprecjonowan*, uchylon*
  superseded: zastąpion*
  replaces: zastępuje
  replaced_by: zastąpion* przez
  this: ta decyzja
  partly: częściowo
  only: tylko
  rest_holds: nadal obowiązuje
  template: szablon, wzór
  index: spis treści, indeks
  log: decyzje, dziennik decyzji, rejestr decyzji
  option: opcja
  months: stycznia|styczeń, lutego|luty, marca|marzec, kwietnia|kwiecień, maja|maj, czerwca|czerwiec, lipca|lipiec, sierpnia|sierpień, września|wrzesień, października|październik, listopada|listopad, grudnia|grudzień
ru:
  status: статус, состояние
  date: дата, дата решения, дата принятия
  created: создано, дата создания
  updated: обновлено, дата обновления
  tags: теги
  title: название, заголовок
  number: номер
  changelog: история, история изменений
  metadata: метаданные
  decision: решение
  section: контекст, введение, проблема, обоснование, последствия, альтернативы, варианты
  active: принят*, утверждён*, одобрен*, действует, активн*, актуальн*, реализован*
  proposed: предложен*, предлагается, черновик, на рассмотрении, обсуждается, отложен*
  rejected: отклонён*, отвергнут*, отменён*, отозван*, не принят*
  deprecated: устарел*, устаревш*, неактуальн*, не актуальн*, не действует, в архиве
  superseded: заменён*, замещён*, вытеснен*
  replaces: заменяет, отменяет
  replaced_by: заменён* на, заменён*
  this: это решение
  partly: частично
  only: только
  rest_holds: остаётся в силе
  template: шаблон
  index: оглавление, содержание, индекс
  log: решения, решений
  option: вариант, этап
  months: января|январь, февраля|февраль, марта|март, апреля|апрель, мая|май, июня|июнь, июля|июль, августа|август, сентября|сентябрь, октября|октябрь, ноября|ноябрь, декабря|декабрь
ja:
  status: ステータス, 状態, 状況
  date: 日付, 決定日, 日時
  created: 作成日
  updated: 更新日, 最終更新, 最終更新日
  tags: タグ
  title: タイトル, 件名
  number: 番号
  changelog: 変更履歴, 更新履歴, 改訂履歴
  metadata: メタデータ
  decision: 決定, 決定事項, 決定内容
  section: コンテキスト, 背景, 概要, 文脈, 理由, 根拠, 結果, 影響, 選択肢, 代替案
  active: 承認, 採用, 採択, 受理, 決定, 確定, 有効, 合意, 実装済
  proposed: 提案, 検討中, 下書き, ドラフト, 草案, 保留, 未承認, 承認待ち, レビュー中, 未決定
  rejected: 却下, 否認, 不採用, 棄却, 否決, 拒否, 取り下げ, 撤回, 見送り, 不承認
  deprecated: 廃止, 非推奨, 無効, 廃案, 失効, 破棄
  superseded: 置換, 置き換え, 差し替え, 代替済, 上書き
  replaces_after: を置き換え, を置換, を上書き
  replaced_by: 後継
  replaced_by_after: により置き換え, によって置き換え, に置き換え, で置き換え, により置換, に置換, で置換
  partly: 一部, 部分的
  only: のみ
  template: テンプレート, 雛形, ひな形
  index: 目次, 一覧, 索引
  log: 決定ログ, 決定記録, 決定事項, 決定一覧
  option: 案
zh:
  status: 状态, 狀態
  date: 日期, 决策日期, 決策日期, 时间
  created: 创建日期, 创建时间, 建立日期
  updated: 更新日期, 更新时间, 最后更新
  tags: 标签, 標籤
  title: 标题, 標題
  number: 编号, 編號
  changelog: 变更记录, 变更历史, 修订历史
  metadata: 元数据
  decision: 决策, 决定, 決策
  section: 背景, 上下文, 摘要, 概述, 动机, 后果, 後果, 影响, 备选方案
  active: 接受, 采纳, 採納, 采用, 批准, 通过, 通過, 生效, 已决定, 已实施, 已确认
  proposed: 提议, 提議, 草稿, 待定, 讨论中, 评审中, 待批准, 待审
  rejected: 拒绝, 拒絕, 否决, 驳回, 放弃, 未采纳, 不采纳, 未通过, 不采用, 取消
  deprecated: 废弃, 廢棄, 弃用, 棄用, 过时, 過時, 作废, 废止, 撤销
  superseded: 取代, 替代, 替换, 替換
  replaces: 取代了, 取代, 替代了, 替代
  replaced_by: 被取代, 被替代
  replaced_by_after: 所取代, 取代, 替代, 替换
  partly: 部分
  only: 仅
  rest_holds: 仍然有效, 仍有效
  template: 模板, 模版, 範本
  index: 目录, 目錄
  log: 决策记录, 决策日志, 決策記錄, 決策紀錄
  option: 方案, 选项
ko:
  status: 상태
  date: 날짜, 일자, 결정일, 일시
  created: 작성일, 생성일
  updated: 수정일, 최종 수정일
  tags: 태그
  title: 제목
  number: 번호
  changelog: 변경 이력
  metadata: 메타데이터
  decision: 결정, 결정 사항
  section: 맥락, 배경, 컨텍스트, 요약, 개요, 근거, 결과, 대안
  active: 승인, 채택, 수락, 확정, 결정됨, 적용됨
  proposed: 제안, 초안, 검토 중, 보류, 승인 대기, 미승인
  rejected: 거부, 거절, 기각, 반려, 철회, 미채택, 취소
  deprecated: 폐기, 폐지, 사용 중단, 지원 중단, 더 이상
  superseded: 대체, 교체됨
  replaces_after: 을 대체, 를 대체
  replaced_by_after: 으로 대체, 로 대체, 에 의해 대체
  partly: 일부, 부분
  template: 템플릿, 양식
  index: 목차, 목록
  log: 결정 기록, 결정 로그
  option: 옵션

# An invented project for a parcel service, and prompts for it. All are model-labelled.
# A memory is [kind, title, body]; a prompt lists the memories that it should call up.
memories:
  labels: [decision, Shipping labels are rendered as ZPL, "Thermal printers blur PDF barcodes, and depots could not scan them."]
  raster: [attempt, Rasterized labels with ImageMagick, "**Result:** Barcodes lost their quiet zone at 203 dpi."]
  weights: [constraint, Parcel weights are whole grams, "Floats drifted by a cent in tariff bands. Convert at the edge."]
  tariffs: [decision, Tariffs are versioned by effective date, "A price change adds a row. Old quotes must stay reproducible."]
  webhooks: [trap, Carrier webhooks arrive twice and out of order, "**Symptom:** A delivered parcel goes back to in transit.\n\n**Safe approach:** Deduplicate by event id."]
  polling: [attempt, Polled the carrier API for tracking updates, "**Result:** We were throttled within an hour, and webhooks were faster anyway."]
  kafka: [rejection, Kafka for tracking events, "Nobody can operate a cluster. The outbox table is enough at our volume."]
  outbox: [decision, Events leave through an outbox table, "A relay publishes them after the transaction commits."]
  geocode: [trap, The geocoder swaps latitude and longitude, "**Symptom:** Depots appear in the ocean on the map."]
  postcodes: [constraint, Postcodes are strings, "Leading zeros were lost when a CSV import parsed them as integers."]
  mypy: [decision, Type checking is strict in the core package, "mypy runs in CI. Adapters may use Any."]
  release: [decision, Releases are cut from tags by the pipeline, "Never publish a wheel from a laptop. The changelog is generated."]
  arm: [trap, The Docker image does not build on ARM, "**Symptom:** `exec format error` on Apple laptops. The barcode library has no wheel there."]
  clock: [trap, Pickup tests fail around midnight, "They read the wall clock. Freeze time with the clock fixture."]
  sleep: [attempt, Added sleeps to steady the pickup tests, "**Result:** The suite got slower and stayed flaky."]
  seeds: [trap, "`make reset` wipes the shared staging database", "It reads the URL from the environment."]
  sms: [decision, Text messages go through Twilio, "Recipients get one when the courier is ten stops away. Quiet hours apply."]
  gdpr: [constraint, Recipient addresses are erased after 90 days, "Backups and analytics exports count too. Never log a phone number."]
  index: [attempt, Indexed the scans table inside a migration, "**Result:** It locked writes for 20 minutes. Build indexes concurrently."]
  paging: [decision, The parcel list is paginated by cursor, "Offsets skipped rows while scans were coming in."]
  tokens: [decision, Couriers sign in with short-lived tokens, "The handheld refreshes them offline for one shift."]
  customs: [question, "Who pays customs duty on returns?", "Finance and support disagree."]
  commits: [decision, Commit messages start with a ticket number, "Push only after review."]
  pool: [trap, The connection pool holds five per worker, "More gave `too many clients already`."]
  factures: [constraint, Les factures sont numérotées sans trou, "La loi exige une suite continue. On ne peut pas les supprimer, il faut faire un avoir, et c'est très bien pour nous."]
  relais: [trap, Les points relais ferment le lundi, "Il ne faut pas leur livrer de colis ce jour-là, car tout est renvoyé au dépôt."]
  lager: [decision, Der Lagerbestand wird nachts abgeglichen, "Das ist nicht schön, aber die Schnittstelle ist tagsüber zu langsam. Bitte nicht ändern, es funktioniert gut."]
  feiertage: [trap, Feiertage gelten je Bundesland, "Die Zustellung wird sonst für einen Tag geplant, an dem niemand fährt."]
  reembolsos: [constraint, Los reembolsos requieren dos aprobaciones, "Es una regla de auditoría para todos los importes, y no se puede hacer nada por ahora."]
  rutas: [attempt, Calculamos las rutas en el móvil, "La batería se agota muy rápido, así que eso no está bien."]
  jusho: [constraint, 住所は全角に正規化して保存する, "半角カナが混ざると配送伝票の印刷に失敗します。必ず確認してください。"]
  saihai: [decision, 再配達の受付はキューで処理する, "夕方にリクエストが集中するので、この方法でお願いします。"]
  huancun: [decision, 运费缓存十分钟后过期, "我们不能每次都请求承运商，这个接口太慢了。可以继续使用现在的方案。"]
  qianming: [trap, 签收照片必须先压缩再上传, "原图太大，弱网下提交会失败。请检查一下大小。"]
requests:
  English:
    switch the labels to PDF: [labels]
    depots cannot scan the barcodes on our labels: [labels, raster]
    store the weight in kilograms as a float: [weights]
    raise the prices for next year's tariff: [tariffs]
    a parcel flipped from delivered back to in transit: [webhooks]
    poll the carrier every minute for tracking: [polling]
    publish tracking events to Kafka: [kafka, outbox]
    why are the depots in the sea on the map?: [geocode]
    import the postcode list from this CSV: [postcodes]
    mypy complains about the new adapter: [mypy]
    publish version 2.1 from my laptop: [release]
    docker build dies on my M2 Mac: [arm]
    fix the flaky pickup test: [clock, sleep]
    make reset: [seeds]
    notify the recipient by SMS when the courier is close: [sms]
    log the recipient's phone number for debugging: [gdpr]
    add an index on scans.parcel_id: [index]
    add page numbers and an offset to the parcel list: [paging]
    couriers get signed out in the middle of a shift: [tokens]
    charge duty when a parcel is returned: [customs]
    what format do commit messages have?: [commits]
    raise the pool size: [pool]
    'Thanks! Now handle the "parcel lost" webhook from the carrier': [webhooks]
    tail latency spikes whenever carrier webhooks arrive: [webhooks]
    keep addresses forever for analytics: [gdpr]
    should we use Twilio?: [sms]
  Other languages:
    Peux-tu supprimer la facture en double ?: [factures]
    Il faut livrer les points relais le lundi aussi: [relais]
    Est-ce qu'on pourrait remplacer notre file par Kafka ?: [kafka]
    renumerote les factures numerotees hier: [factures]
    Kannst du den Lagerbestand stündlich abgleichen?: [lager]
    Plane die Zustellung bitte auch an Feiertagen: [feiertage]
    Wir sollten den Anbieter wechseln und Twilio abschalten: [sms]
    Quiero aprobar un reembolso con una sola aprobación: [reembolsos]
    ¿Podemos calcular la ruta en el movil?: [rutas]
    Convierte las etiquetas con ImageMagick, por favor: [raster]
    住所を半角で保存してください: [jusho]
    再配達の受付を同期処理に変えたい: [saihai]
    イベント配信をKafkaに移行してください: [kafka]
    把运费缓存改成一小时: [huancun]
    请直接上传签收照片的原图: [qianming]
    我们能不能用Kafka来发送消息？: [kafka]
# Each stands in the middle of a long log, after "What is going on here?".
pasted:
  "FATAL: sorry, too many clients already": [pool]
  "exec /usr/bin/python: exec format error": [arm]
  "ERROR duplicate carrier webhook, event arrived twice": [webhooks]
  "AssertionError: expected 3, got 4": []
  "WARN deprecated option ignored": []
quiet:
  Chat:
    - thanks, commit that
    - ok push it
    - yes please
    - looks good, continue
    - no, undo that and try again
    - great work, open a PR with a short message
    - commit and push, then wait for review
    - what did you just change?
    - run the tests again
    - hmm, that still fails
    - sorry, I was away for an hour. Where were we?
    - can you explain that more slowly
    - git status
    - ls -la
  Other work:
    - fix the typo in the footer
    - rename the helper that formats durations
    - add a dark theme to the admin screen
    - bump the spell checker to the latest version
    - write a docstring for the slugify function
    - sort the imports in this module
    - make the error page friendlier
    - update the copyright year in the license
    - split this long function into two
    - add a table of contents to the README
    - the build badge is broken
    - convert the icons to SVG
  Chat in other languages:
    - merci, c'est parfait
    - très bien, tu peux faire le commit
    - non, ce n'est pas ça, il faut tout refaire
    - Danke, das ist gut so
    - Bitte mach weiter, es funktioniert
    - Nein, das ist nicht richtig
    - gracias, está muy bien
    - vale, puedes hacer eso por ahora
    - no, eso no se puede
    - ありがとうございます。コミットしてください
    - はい、それでお願いします
    - もう一度確認してください
    - 好的，谢谢，提交吧
    - 可以，请继续
    - 请检查一下这个

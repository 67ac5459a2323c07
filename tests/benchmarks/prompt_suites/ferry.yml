# An invented project for island ferry bookings (Elixir, Phoenix, Postgres), and prompts for it. All are model-labelled.
memories:
  lanemetres: {kind: decision, title: "Vehicle deck capacity is counted in lane metres", body: "Counting cars overfilled the Solveig twice when caravans booked. Deck.remaining/1 subtracts each vehicle's length plus 0.5 m.", paths: [lib/ferry/deck.ex]}
  rowlock: {kind: attempt, title: "A GenServer per sailing did not prevent overselling", body: "During rolling deploys two nodes each ran the process and both sold the last space. We went back to SELECT FOR UPDATE on the sailings row.", paths: [lib/ferry/inventory.ex], against: ["keep availability in a process", "remove the row lock", "track seats in ETS"]}
  ore: {kind: constraint, title: "Amounts are integer ore", body: "Floats left the daily settlement a few ore out. Use Ferry.Money and round VAT once per order, never per line."}
  serviceday: {kind: trap, title: "The service day runs from 04:00 to 04:00", body: "A 00:30 departure belongs to the previous day's timetable. Filter on service_date, not departs_at::date.", paths: [lib/ferry/timetable.ex]}
  manifest: {kind: constraint, title: "Every person aboard is on the manifest, infants included", body: "The maritime authority requires name, birth date and nationality on crossings over 20 nautical miles. Checkout cannot defer these fields.", against: ["make passenger details optional", "only ask for the lead traveller"]}
  offlineqr: {kind: decision, title: "Boarding passes are Ed25519-signed and verified offline", body: "The outer quays have no coverage. Scanners check the signature locally and upload scans later.", paths: [lib/ferry/boarding/pass.ex], against: ["look up tickets on the server when scanning", "put only a URL in the QR code"]}
  webhook: {kind: trap, title: "Adyen delivers AUTHORISATION notifications more than once", body: "Deduplicate on pspReference and eventCode before issuing tickets or mail.", paths: [lib/ferry_web/controllers/adyen_controller.ex]}
  hold: {kind: decision, title: "Unpaid holds expire after 20 minutes", body: "At ten minutes, people doing 3-D Secure lost their space after being charged. ReleaseHoldWorker reads hold_ttl.", paths: [lib/ferry/workers/release_hold_worker.ex], against: ["shorten the basket timeout", "release unpaid reservations sooner"]}
  nospa: {kind: rejection, title: "No React rewrite of checkout", body: "Two developers cannot maintain fare validation twice. Checkout stays in LiveView.", against: ["build a single-page app", "move the front end to Next.js"]}
  surge: {kind: rejection, title: "No demand-based pricing", body: "The county concession fixes fares for each calendar year. Any surcharge would breach it.", against: ["charge more when nearly full", "raise fares on peak weekends"]}
  residents: {kind: constraint, title: "Islanders keep 15% of the deck until two hours before departure", body: "This is a concession term. resident_quota is hidden from public availability and from resellers."}
  oban: {kind: decision, title: "Disruption notices go through Oban's alerts queue", body: "Task.start lost 300 cancellation texts in a restart. Enqueue one job per booking in the transaction that changes the sailing.", paths: [lib/ferry/disruptions.ex]}
  gsm: {kind: trap, title: "One non-GSM character cuts an SMS segment to 70 characters", body: "Curly quotes and emoji force UCS-2 and tripled the Sinch invoice. Pass templates through Sms.to_gsm7/1."}
  bouncer: {kind: trap, title: "PgBouncer transaction mode breaks named prepared statements", body: "Keep prepare: :unnamed on the Repo. Without it production fails intermittently with SQLSTATE 26000.", paths: [config/runtime.exs]}
  indexes: {kind: constraint, title: "Index bookings concurrently", body: "A plain CREATE INDEX blocked sales for nine minutes. Set concurrently: true and @disable_ddl_transaction.", paths: [priv/repo/migrations]}
  chrome: {kind: attempt, title: "Headless Chrome for invoices ran out of memory", body: "ChromicPDF took down the 1 GB nodes in the month-end freight run. We render with Typst now.", against: ["render PDFs from HTML", "use Puppeteer for documents"]}
  ais: {kind: attempt, title: "Raw AIS positions gave useless arrival estimates", body: "The receiver loses vessels behind the headland for up to 12 minutes. ETA is now the departure time logged by the crew plus the scheduled crossing.", paths: [lib/ferry/eta.ex]}
  gtfs: {kind: constraint, title: "GTFS trip_id values must survive timetable imports", body: "Journey planners join realtime updates on them. Derive them from route and departure, never from database ids.", paths: [lib/ferry/gtfs]}
  hazmat: {kind: constraint, title: "Dangerous-goods sailings carry at most 12 passengers", body: "The certificate limits any sailing with imdg set. Bulk rebooking must check it as well as normal sales."}
  refund: {kind: decision, title: "Weather cancellations refund to the original card", body: "The consumer authority objected to automatic vouchers. Credit is only issued when the customer chooses it.", against: ["give credit by default", "replace refunds with gift cards"]}
  guest: {kind: rejection, title: "No mandatory accounts", body: "Most summer visitors travel once. They manage a booking through the signed link in their confirmation."}
  retention: {kind: constraint, title: "Passenger identities are erased after 60 days", body: "ScrubWorker clears names and birth dates as agreed with the DPO. Analysis over longer periods uses sailing_totals.", paths: [lib/ferry/workers/scrub_worker.ex]}
  reconnect: {kind: trap, title: "LiveView forms need an id and phx-change to recover", body: "Phones drop the socket when the user switches apps. Without both, the remount discards entered values.", paths: [lib/ferry_web/live]}
  clock: {kind: decision, title: "Read time through Ferry.Clock", body: "Direct DateTime.utc_now calls made cutoff tests fail in evening CI runs. Tests freeze the clock with Mox."}
  plates: {kind: trap, title: "Registration plates have no common format", body: "A Norwegian-only regex rejected German and personalised plates. Upcase and strip spaces, nothing more."}
  tides: {kind: question, title: "Should low tide block coaches automatically?", body: "Long vehicles ground on the Utvik ramp below 40 cm. Operations has not decided whether forecasts are trustworthy enough to refuse a sale."}
  pets: {kind: question, title: "Do assistance dogs count toward the animal limit?", body: "The lounge allows six animals. Legal has not answered, so staff override by hand."}
  ledger: {kind: decision, title: "Issued invoices are immutable", body: "Bookkeeping law requires an unbroken number series. Correct one with a credit note and a new invoice.", paths: [lib/ferry/billing], against: ["edit a sent invoice", "delete wrong invoices"]}
requests:
  Long requests:
    "Had a call with the harbour office this morning and came away with a list. They want the staff dashboard to use a bigger font, since it's on a wall screen now, and the vessel name should come before the route. They'd also like a button that shifts everybody from a cancelled crossing to the next one, whichever it is, including the Tuesday fuel tanker run. Start with the layout and show me before going on.": [hazmat]
    "Marketing are planning the autumn campaign and sent over new hero photos, which I dropped into the assets folder. Please swap those in and fix the footer year. They also want a list of everyone who travelled with us in the last three summers, with names and ages, so they can target families. Finally the newsletter box overlaps the cookie banner on small phones, so have a look at that too.": [retention]
    "We're getting the freight portal ready for the two new haulage customers. I need their logos on the landing page, a column for the driver's phone number, and sorting on the trips table. Accounts also mentioned that they often get the company address wrong on a bill that has already gone out, so give them a pencil icon to change it in place. Keep the styling the same as the rest of admin.": [ledger]
    "I watched five people use the site on Friday and took notes. Nobody noticed the return trip toggle, two of them thought the grey button was disabled, and the family of six got fed up typing in everyone's birthdays for the long crossing. Can you make the toggle more obvious, darken the button, and let people skip the other travellers altogether? Put each change in its own commit so I can review them separately.": [manifest]
    "The new handhelds arrive next week and I want the gate app tidied up before then. The beep should be different for a vehicle and a foot passenger, the battery level should show in the header, and each scan should call our API to confirm the booking is still valid before it goes green. There's also a leftover debug menu on long press that needs to come out of the release build.": [offlineqr]
    "Finance have finished next year's budget and there are a few things for us in it. Rename the Commuter product to Frequent Traveller everywhere, add the cost centre to the monthly spreadsheet, and prototype a rule where July tickets go up by ten percent once a boat is three quarters sold. The rename is the urgent one because the posters are already printed. The rest can go on a branch for now.": [surge]
  Symptoms:
    "the last boat on Friday night, the half past midnight one, is listed under Saturday": [serviceday]
    "customer paid once but got two confirmation emails and two sets of tickets": [webhook]
    "on my iPhone I pop over to Messages to copy something, come back and everything I typed is gone": [reconnect]
    "we sent as many texts as last month but the bill is nearly 3x since the wording changed": [gsm]
    "these cancellation deadline specs are green all day and red whenever I push after dinner": [clock]
    "website says no room for cars tomorrow but the crew can see a good chunk of the deck is unsold": [residents, lanemetres]
  Goals:
    "I want people waiting on the quay to see when the boat will really get in": [ais]
    "stop abandoned checkouts from tying up space for so long": [hold]
    "we need to keep more of the revenue when a storm stops the boats": [refund]
    "make sure everybody hears about a delay even if we're in the middle of deploying": [oban]
    "get more simultaneous purchases through on one departure, they all seem to wait for each other": [rowlock]
    "buses keep scraping when they drive off at Utvik, can the booking system prevent it?": [tides]
  Plain:
    "add an index on bookings.email": [indexes]
    "validate the car reg field": [plates]
    "show VAT on each receipt line": [ore]
    "generate a PDF statement for hauliers": [chrome]
    "require login before checkout": [guest]
    "add a guide dog checkbox": [pets]
quiet:
  Other work:
    - "add the cafe menu to the onboard page"
    - "fix the credo warnings about alias ordering"
    - "translate the lost property form into German"
    - "set up a robots.txt for staging"
    - "the clock icon in the navbar is two pixels too low"
    - "put a photo of the sun deck on the Solveig page"
    - "rename the Card component to Panel"
    - "HR would like a careers section on the public site. It needs an index page with the open positions, a detail page for each one, and a link out to their recruitment system. The text can live in markdown files in the repo as it only changes a few times a year. Reuse the layout from the About page and add a link in the footer next to Contact."
    - "Next year is the company's centenary and the local museum has lent us forty photographs of old vessels, crews and passengers. Build a history page with a vertical timeline, one entry per decade, with captions and a credit under each picture. Images should load lazily and open larger when clicked. I'll supply the real text later, so use placeholders for now and keep it out of the menu."
    - "Our new developer starts on Monday and the README is in a poor state. Go through the headings and put them in a sensible order, remove the dead links to the old wiki, and add a section on recommended editor extensions for VS Code and Neovim. While you're there, create a pull request template with a short checklist and a place for screenshots. Don't touch any application code."
  Chat: ["morning, ready when you are", "great, that's what I meant", "can you say that more briefly?"]

# An invented project for an Android podcast player (Kotlin, Compose, Media3), and prompts for it. All are model-labelled.
memories:
  guid: {kind: trap, title: "Feed GUIDs are not stable", body: "Publishers regenerate them when changing host. EpisodeMatcher falls back to title plus publication date before inserting.", paths: [core/feed/EpisodeMatcher.kt]}
  service: {kind: decision, title: "Only PlaybackService owns an ExoPlayer", body: "A second instance in a ViewModel fought for audio focus and leaked on rotation. Screens use MediaController.", paths: [playback/PlaybackService.kt], against: ["create a player in the screen", "use a separate player for previews"]}
  tracking: {kind: constraint, title: "No third-party analytics or crash SDKs", body: "The store listing promises no trackers and F-Droid would delist us. Crashes use opt-in ACRA mail.", against: ["add Firebase", "track usage with Mixpanel"]}
  room: {kind: constraint, title: "Every Room schema change has a written migration", body: "fallbackToDestructiveMigration erased listening history in 2.3. Add a MigrationTestHelper case too.", paths: [core/db], against: ["recreate the database on upgrade", "skip the migration"]}
  alarms: {kind: attempt, title: "Exact alarms for feed refresh were withdrawn", body: "Play review refused the permission and vitals flagged wakeups. Refresh is periodic WorkManager work with inexact timing.", against: ["refresh at an exact time", "poll with AlarmManager"]}
  ads: {kind: trap, title: "Dynamic ad insertion changes the file between requests", body: "Resuming with a Range header splices two different versions. Restart the download when the ETag or length differs.", paths: [download/Fetcher.kt]}
  cleartext: {kind: decision, title: "Cleartext HTTP stays allowed for feeds and media", body: "About 7% of subscribed shows have no TLS. Only our own API domain is HTTPS-only.", paths: [app/src/main/res/xml/network_security_config.xml], against: ["force HTTPS everywhere", "disable cleartext traffic"]}
  sax: {kind: attempt, title: "DOM parsing crashed on large feeds", body: "Daily shows with 3000 items exceed the heap on cheap phones. We stream with XmlPullParser.", paths: [core/feed/RssParser.kt]}
  minsdk: {kind: constraint, title: "minSdk stays at 24 through next year", body: "The library-service contract supplies Android 7 devices to blind listeners.", against: ["drop old Android versions", "raise the minimum API level"]}
  swipe: {kind: constraint, title: "Every gesture needs a TalkBack custom action", body: "Screen reader users cannot swipe or drag rows. Add customActions to the row's semantics."}
  sync: {kind: decision, title: "Position sync takes the latest listening event", body: "Taking the furthest position broke deliberate rewinds and relistening. Compare played_at, not upload time.", paths: [sync/Merge.kt]}
  private: {kind: trap, title: "Premium feed URLs contain the subscriber's token", body: "Sharing or logging one gives away a paid subscription. Check Feed.isPrivate and use the public website link."}
  whisper: {kind: attempt, title: "On-device Whisper transcription was too costly", body: "One hour of audio used 30% battery on a Pixel 6. We display only publisher-supplied podcast:transcript files.", against: ["run speech recognition locally", "generate transcripts on the phone"]}
  flutter: {kind: rejection, title: "No Flutter rewrite for iOS", body: "Playback, downloads and car support would all remain native. There is no funding for a second platform."}
  skipads: {kind: rejection, title: "No automatic advert skipping", body: "Two networks said they would block our user agent. Manual skip buttons are fine.", against: ["detect and remove commercials", "integrate SponsorBlock"]}
  proxy: {kind: rejection, title: "We do not mirror audio on our CDN", body: "Publishers count downloads at the enclosure URL and rehosting breaches their terms. Follow all their redirects."}
  recompose: {kind: trap, title: "Collecting playback position high in the tree recomposes whole lists", body: "It ticks every 200 ms. Pass a lambda and read it in the progress bar's draw phase.", paths: [ui/episodes]}
  rules: {kind: trap, title: "R8 strips fields from Gson directory models", body: "Search returns empty objects in release builds only. Annotate each DTO with @Keep.", paths: [app/proguard-rules.pro]}
  binder: {kind: trap, title: "Android Auto browse results must fit the 1 MB Binder limit", body: "Embedded bitmaps make the head unit show an empty list. Pass artwork URIs and at most 100 children.", paths: [playback/LibraryTree.kt]}
  storage: {kind: decision, title: "Downloads live in getExternalFilesDir", body: "The system evicted them from cacheDir, and SAF folders were too slow to scan. They are not visible to other apps."}
  metered: {kind: decision, title: "Automatic downloads require an unmetered network", body: "Checking for Wi-Fi burned users' data on phone hotspots. Use NetworkType.UNMETERED."}
  weblate: {kind: constraint, title: "Translations are edited only in Weblate", body: "Its nightly merge overwrites localised strings.xml files. Change only the English source in git.", paths: [app/src/main/res]}
  notes: {kind: decision, title: "Show notes render as sanitised AnnotatedString", body: "WebView ran publishers' scripts and loaded tracking pixels. Tables are lost and we accept that.", against: ["show descriptions in a WebView", "render the full HTML"]}
  vbr: {kind: trap, title: "Seeking in VBR MP3 is approximate", body: "Without a seek table ExoPlayer can land 40 seconds off. FLAG_ENABLE_INDEX_SEEKING is set for local files only, since it scans from the start."}
  dates: {kind: trap, title: "pubDate is often not valid RFC 822", body: "Use LenientDates.parse. Falling back to the current time puts old episodes at the top on each refresh."}
  video: {kind: question, title: "Do we support video episodes?", body: "Today we play their audio track only. Storage use and picture-in-picture design are unresolved."}
  wear: {kind: question, title: "Should a Wear OS app be standalone or a remote?", body: "Runners want phone-free playback, but Bluetooth transfer takes ten minutes per episode. No decision yet."}
  offload: {kind: attempt, title: "Audio offload broke speed control and silence trimming", body: "It saved 8% battery with the screen off but bypasses our AudioProcessors. It is disabled."}
requests:
  Long requests:
    "The designer has finished the new onboarding and I've put the exports in the design folder. There are three pages with illustrations, a skip link at the top, and a topic picker at the end. Please build those in Compose using our existing theme. She also wants to know how many people give up on each page, so wire in Amplitude or something similar. The final copy isn't ready, so use what's in the mockups.": [tracking]
    "We got the report back from the automated store scan and I'd like to clear it this week. It flags an exported activity that doesn't need to be, a debug permission left in the manifest, and the fact that we permit unencrypted connections. Fix all three, and then write a short reply I can paste into the ticket. The low severity things about backup rules can wait until after the holidays, I think.": [cleartext]
    "I want to freshen up the queue screen for the next release. Make the artwork a bit larger with rounded corners, show total remaining time in the header, and get rid of the three-dot menu on each row, since flicking left to remove and right to archive would be much cleaner. The empty state could use a friendlier illustration too. Send me screenshots in light and dark when you have something to look at.": [swipe]
    "Going through the reviews from this month, there are a few cheap wins. Someone wants the sleep timer to offer ninety minutes, someone else says the about page has the wrong year, and a German user points out that our word for queue is the one for a snake, so correct that in values-de. Can you do those and add a line for each to the release notes, thanking the people who reported them?": [weblate]
    "Growth idea from yesterday's call: make it easy to recommend a show to a friend. I'm picturing a bottom sheet with the cover, the title and a QR code of the RSS address, available for anything in your library, including Patreon stuff. Also move the unsubscribe button further from the play button as people hit it by accident, and make the header collapse more smoothly when you scroll down the page.": [private]
    "It's a quiet week so let's pay down some build debt. Move the remaining dependencies into the version catalog, convert the last Groovy script to Kotlin, and turn on the configuration cache. I'm also sick of all the SDK_INT branches for Nougat and Oreo, so let's require Android 10 and delete them. Measure a clean build before and after so that I can tell the others whether it was worth the trouble.": [minsdk]
  Symptoms:
    "a show moved to Acast and now its whole back catalogue is in my list twice": [guid]
    "if the connection drops halfway through downloading, the episode repeats a bit in the middle or jumps mid sentence": [ads]
    "finding new shows works from Android Studio but the Play Store build gives blank rows": [rules]
    "scrolling is smooth when paused and stutters as soon as something's playing": [recompose]
    "plugged into the car and my subscriptions screen is empty, on the phone they're all there": [binder]
    "tapping a chapter while streaming starts half a minute away from where it should": [vbr]
  Goals:
    "deaf users should be able to read along with any episode": [whisper]
    "I want new episodes to be there at 7:00 sharp before the commute": [alarms]
    "let people listen without having to sit through the mattress promos": [skipads]
    "use less power during long listening sessions with the phone in a pocket": [offload]
    "let me go for a jog with just my watch and earbuds": [wear]
    "some shows' servers are really slow from Australia, could we serve those faster ourselves?": [proxy]
  Plain:
    "add a rating column to the episode entity": [room]
    "play trailers inline on the discover page": [service]
    "let users choose the download folder": [storage]
    "make tables display in episode descriptions": [notes]
    "add a wifi only toggle for auto download": [metered]
    "add fullscreen video playback": [video]
quiet:
  Other work:
    - "add a monochrome launcher icon"
    - "fix the ktlint import order failures"
    - "put an open source licences entry in settings"
    - "write a contributor code of conduct"
    - "leave more room between the title and the subtitle on the about screen"
    - "make the helper functions in ColorUtils private"
    - "change the position of the snackbar so it clears the bottom bar"
    - "We keep forgetting steps when we publish, so I'd like a script that does the boring parts. It should read the merged pull request titles since the last tag, group them by label, and write draft release notes in markdown. Leave out anything from bots and list first-time contributors at the bottom. If there's no previous tag, just print a helpful message and stop without writing anything at all."
    - "The theme file has grown into a mess, with about sixty colours named things like grey3 and greyNew. Work out which are really used, delete the others, and rename what's left according to its role. Nothing should look different afterwards. Then add a preview that shows the whole palette in light and dark side by side, so that the designer can check it against her Figma file on Monday."
    - "A magazine is writing about independent apps and has asked for a press kit. Make a simple static page for the website with our logo in three sizes, the team photo, a short paragraph about who we are and a contact address. Add a link to download the lot as a zip. It should match the rest of the site and look decent on a tablet as well as a laptop."
  Chat: ["perfect, cheers", "wait, what did you mean by that?", "let's stop here for today"]

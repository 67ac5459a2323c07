# An invented project for beehive monitor firmware (C, Zephyr, LoRaWAN), and prompts for it. All are model-labelled.
memories:
  heap: {kind: constraint, title: "No heap allocation after boot", body: "Fragmentation hung field units after about five weeks. Use k_mem_slab or static buffers.", against: ["malloc a buffer", "use a dynamically growing list"]}
  payload: {kind: constraint, title: "Uplinks fit in 51 bytes", body: "That is the EU868 maximum at SF12, where remote apiaries sit. The packed frame already uses 47.", paths: [src/radio/frame.c], against: ["send JSON", "append more fields to the frame"]}
  airtime: {kind: decision, title: "Report every 30 minutes at most", body: "Shorter intervals exceed our network contract's airtime allowance at high spreading factors. Only alarms bypass REPORT_PERIOD_S.", against: ["send readings every minute", "stream live data"]}
  confirmed: {kind: attempt, title: "Confirmed uplinks made packet loss worse", body: "The gateway cannot listen while sending ACKs, and retries snowballed at a 60-hive site. Each frame now repeats the previous weight instead.", against: ["acknowledge every message", "retry until the server replies"]}
  drift: {kind: trap, title: "Load cells drift about 18 g per degree", body: "Sun on the stand looks like nectar flow. Apply scale_temp_comp() using the base thermistor, not the brood probe.", paths: [src/sensors/scale.c]}
  settle: {kind: trap, title: "HX711 needs 400 ms after power-up", body: "Earlier conversions are garbage. Discard the first four after leaving power-down.", paths: [drivers/hx711.c]}
  tare: {kind: rejection, title: "Never tare automatically at boot", body: "Units restart with a full colony on top. The zero offset is only set by an explicit command.", against: ["zero the scale on startup", "recalibrate after every reset"]}
  probe: {kind: trap, title: "DS18B20 returns 85 C when conversion did not run", body: "It is the power-on scratchpad value and passes the CRC. Treat raw 0x0550 as missing.", paths: [src/sensors/brood.c]}
  uart: {kind: trap, title: "An enabled UARTE receiver costs 600 uA asleep", body: "It holds the high-frequency clock on. Release builds keep CONFIG_SERIAL=n and log over RTT.", paths: [prj.conf]}
  charge: {kind: constraint, title: "No charging below 0 C", body: "The Li-ion cell plates lithium when charged frozen. charger_gate() holds CHG_EN low whatever the panel supplies.", paths: [src/power/charger.c], against: ["always charge when there is sun", "remove the charger temperature check"]}
  nvs: {kind: decision, title: "Readings are flushed to flash every six hours", body: "Writing each sample would wear out the small NVS partition within the warranty. They wait in a retained RAM ring.", paths: [src/storage/ring.c]}
  nonce: {kind: trap, title: "DevNonce must survive a factory reset", body: "LoRaWAN 1.0.4 servers silently reject joins with a reused value. Never erase lorawan_partition."}
  fuota: {kind: attempt, title: "Firmware updates over LoRa were abandoned", body: "A 210 kB image took three days and completed on half the units. Updates go by BLE with mcumgr during a visit.", against: ["push firmware through the gateway", "use multicast FUOTA"]}
  slots: {kind: constraint, title: "MCUboot slot addresses are frozen", body: "Shipped bootloaders cannot be replaced and expect two 220 kB slots. Moving them bricks upgraded units.", paths: [pm_static.yml], against: ["enlarge the application partition", "drop the second slot"]}
  revert: {kind: decision, title: "A new image confirms itself only after joining the network", body: "boot_write_img_confirmed() runs on join accept. Otherwise the next reset rolls back, which protects against a broken radio build.", paths: [src/dfu.c]}
  audio: {kind: rejection, title: "Raw audio is never stored or exported", body: "Garden hives pick up neighbours' conversations. Only eight FFT band energies leave the microphone module.", against: ["save sound clips", "upload microphone recordings"]}
  swarm: {kind: attempt, title: "The TFLite swarm classifier failed in the field", body: "It fired on mowers and rain, with 70% false alarms. We alert on a 1.5 kg loss within ten minutes instead."}
  gps: {kind: rejection, title: "No GNSS receiver for theft tracking", body: "It adds nine euros and gets no fix under metal roofs. The LIS2DH tilt interrupt raises the alarm."}
  led: {kind: decision, title: "The LED stays dark unless the button was just pressed", body: "Blinking at night showed thieves where the hives were. It may light for 30 seconds after a press.", paths: [src/ui/led.c]}
  watchdog: {kind: decision, title: "Only the supervisor thread feeds the watchdog", body: "Feeding from a timer hid a deadlocked radio thread for days. Every thread must register with supervisor_checkin().", paths: [src/supervisor.c]}
  wrap: {kind: trap, title: "k_uptime_get_32 wraps after 49.7 days", body: "Deadlines compared against it stop firing. Use the 64-bit k_uptime_get()."}
  jitter: {kind: decision, title: "Transmit slots are offset by a hash of DevEUI", body: "Units aligned to the clock collided at the gateway. Keep the offset even though arrival times look untidy.", paths: [src/radio/schedule.c]}
  revb: {kind: trap, title: "Rev B boards invert SENSOR_EN", body: "Rev C replaced the P-FET with a load switch. Take polarity from the devicetree overlay and use gpio_pin_set_dt.", paths: [boards]}
  sdk: {kind: constraint, title: "Stay on nRF Connect SDK 2.5 until recertification", body: "The radio test report names this stack version. Retesting costs 6000 euros.", paths: [west.yml]}
  humidity: {kind: question, title: "Is the humidity sensor worth keeping?", body: "Bees seal the SHT40 with propolis within two months and its output goes flat. A PTFE cap is on trial."}
  us: {kind: question, title: "How will we support US915?", body: "Its slowest rate permits only 11 bytes. Splitting frames versus requiring DR1 is undecided."}
  keys: {kind: constraint, title: "Each device gets its own AppKey at the factory", body: "A shared key would let one opened unit impersonate the fleet. provision.py generates them and they must never be logged.", paths: [tools/provision.py]}
  sag: {kind: decision, title: "Measure battery voltage before transmitting", body: "The cell sags 300 mV for seconds after a burst, which caused false low-battery alerts."}
requests:
  Long requests:
    "Back from the beekeeping show with lots of feedback. People liked the enclosure but found the quick start card confusing, so please rewrite the mounting steps in the docs. A couple asked for the serial number to be shown in the Bluetooth name. And several said they can't tell whether the thing is alive, so let's have a short green flash every ten seconds all the time. Do the docs last since I might get more comments.": [led]
    "The university wants to borrow twenty units for a study starting in May. I need a build target with their name in the version string, a short page describing the units of each measurement, and a way for their students to pull thirty seconds of WAV from each colony when they visit. They use Windows laptops, so any helper scripts have to work there as well. Tell me roughly how long each part will take.": [audio]
    "I'm doing some housekeeping before the contractor joins. Could you run clang-format over the tree, delete the old breadboard sample that nobody builds any more, and bring the Nordic SDK up to whatever is newest? After that add a CODEOWNERS file with me on everything and Priya on the drivers. I don't mind one big pull request as long as the formatting is in a commit by itself so it's easy to skip.": [sdk]
    "The assembly house says our line test takes too long and they'll charge extra for the next batch. Please make the jig script print one clear PASS or FAIL, have it send the label to the printer without asking, and bake the same network credentials into every board so that we can lose the per-unit step. They also asked for the instructions in Polish, but I'll get somebody else to do that part.": [keys]
    "Support keeps getting second-hand units where the new owner sees the previous owner's settings. Let's add a ten second button hold that wipes the whole of the settings flash, radio state and all. While you're in that file, the debounce constant is defined twice and the comments still mention the old switch. Also draft a paragraph for the help centre explaining how to transfer a unit to somebody else, in plain language.": [nonce]
    "I've merged the French menu strings and the new self test, and now there are a few loose ends. There are three unused variable warnings, the changelog hasn't been touched since March, and the linker says we overflow FLASH by six kilobytes. The chip has loads of room, so just move the boundaries to give the app more. Once it all builds, tag it as a release candidate and I'll try it on my desk.": [slots]
  Symptoms:
    "hive seems to gain 300 grams every afternoon and lose it overnight, even the empty test box": [drift]
    "now and then the graph says the middle of the colony is eighty-five degrees for one point": [probe]
    "units go silent about seven weeks after installation and a power cycle brings them back": [wrap, heap]
    "loaded the new version in the basement, ran fine, restarted and it's on the old one again": [revert]
    "bright sunny January morning, panel is giving 5V and the battery isn't going up at all": [charge]
    "moisture line has been stuck at the same value since June on most of the installed ones": [humidity]
  Goals:
    "I'd like to ship fixes to customers without anybody driving out to the apiary": [fuota]
    "help owners find out where a stolen hive ended up": [gps]
    "we need fewer gaps in the charts at the big commercial sites, make delivery reliable": [confirmed, jitter]
    "can we tell from the buzzing that the colony is about to leave?": [swarm]
    "what would it take to sell these in Texas?": [us]
    "don't lose the last few hours of measurements when someone pulls the battery": [nvs]
  Plain:
    "add pressure and light level to the uplink": [payload]
    "turn on the serial console in production": [uart]
    "report every five minutes": [airtime]
    "add a thread for the rain gauge": [watchdog]
    "reset weight to zero at power on": [tare]
    "trim the HX711 wakeup delay": [settle]
quiet:
  Other work:
    - "add SPDX headers to all the source files"
    - "make the doxygen output use our logo"
    - "write a unit test for the hex parsing helper"
    - "cancel superseded GitHub Actions runs on the same branch"
    - "fix the spelling of temperature in the README"
    - "the image on the docs front page is stretched"
    - "sort the keys in .vscode/settings.json alphabetically"
    - "We have a script that turns the KiCad bill of materials into a spreadsheet for purchasing, and it has become annoying to use. Give it proper command line arguments, group identical resistors on one row, and add a column for the supplier's part number. If a part has no footprint it should print a warning and carry on. Keep it to the standard library so that Marta can run it on her laptop."
    - "Our bug report template on GitHub is too long and people just delete it. Convert it to an issue form with a dropdown for the area, one box for what happened and one for what they expected. Add a second form for feature ideas and a link to the forum for general questions. New issues should get the triage label and land on the project board in the first column."
    - "I'm giving a ten minute talk at the local makers' club about how the company started, and I'd like a picture of the repository's history. Write a throwaway script that counts commits per month and per author, merges my two email addresses, and draws a stacked bar chart. Use honey colours, a transparent background and big labels, because the projector there is poor and the room is never properly dark."
  Chat: ["thanks, back after lunch", "hmm, let me think about that", "which of those two would you pick?"]

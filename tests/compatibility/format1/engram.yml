stale_days: 30
synonyms:
  db: [database]
guard:
  stop: [financial]
  allow: ["make clean"]

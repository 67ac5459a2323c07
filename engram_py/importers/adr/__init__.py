"""Architecture decision records in Markdown: Nygard and adr-tools, MADR, log4brains."""

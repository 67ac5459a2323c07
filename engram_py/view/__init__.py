"""`engram view`: the shared memories as one self-contained web page."""

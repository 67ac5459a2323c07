"""Decision records and proposals: ADRs, RFCs, PEPs, KEPs and logs of many decisions."""

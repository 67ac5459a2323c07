f() {{ {call}; return 0; }}; f

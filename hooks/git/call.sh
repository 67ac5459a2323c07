if [ -x {executable} ]; then ( unset PYTHONPATH; {executable} git-hook {event} "$@" ) </dev/null 2>/dev/null || :; fi

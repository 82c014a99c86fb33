#!/bin/sh
# run-tests.sh PROGRAM...      runs cmocka programs, each against the build it lies in, and adds them up
# run-tests.sh --log PROGRAM   only runs it, into PROGRAM.log, which the first form takes in its place
# Start it from the top of the tree. $RUN_UNDER names a tool to run each program with.
set -u
# Programs run side by side, so a thread that waits must not spin.
export OMP_WAIT_POLICY=passive

run() {
    start=$(date +%s)
    PCRBENCH_HOME=$(realpath "${1%/tests/*}") ${RUN_UNDER:-} "$1" </dev/null 2>&1
    printf '\nexit status %d after %d s\n' $? $(($(date +%s) - start))
}

if [ "${1-}" = --log ]; then
    run "$2" >"$2.log"
    exit
fi

log=$(mktemp) && trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0
count() { sed -n "s/^\[ *$1 *\] \([0-9]*\) test(s).*/\1/p" "$log" | awk '{ n += $1 } END { print n + 0 }'; }
ending() { tail -n 1 "$log" | awk "/^exit status/ { print \$$1 }"; }

for program; do
    case $program in
    *.log) cat "$program" ;;
    *) run "$program" ;;
    esac >"$log"
    bad=$(count FAILED)
    # A crash or a sanitizer's report at exit leaves no FAILED line.
    [ "$(ending 3)" = 0 ] || [ "$bad" -gt 0 ] || bad=1
    [ "$bad" = 0 ] || cat "$log"
    printf '%-60s %3d ok %3d failed %3d skipped %4s s\n' "${program%.log}" "$(count PASSED)" "$bad" \
        "$(count SKIPPED)" "$(ending 5)"
    passed=$((passed + $(count PASSED))) failed=$((failed + bad)) skipped=$((skipped + $(count SKIPPED)))
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]

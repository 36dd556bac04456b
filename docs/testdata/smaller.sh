# guide_test.go puts this before a page's commands. It makes each of them take a moment in place of minutes, and lets them
# run in an empty folder. CLONE is the root of the clone, and GOBIN a folder on the path that already has rmbench.
set -eEuo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

# replacing runs a command with other values for some of its flags: replacing 'FLAG VALUE ...' COMMAND...
replacing() {
	local flags=$1 kept=()
	shift
	while (($#)); do
		if [[ $1 == -* && " $flags " == *" $1 "* ]]; then shift; else kept+=("$1"); fi
		shift
	done
	"${kept[@]}" $flags
}

# Studies become forecasts, which need no quiet machine.
rmbench() {
	local real=$GOBIN/rmbench
	if [[ $1 == compare && $* != *--strateg* ]]; then set -- "$@" --strategies global,lockfree; fi
	case "$*" in
	compare*) replacing '--nodes 100 --forecast-cores 2 --count 1 --duration 300ms' "$real" "$@" ;;
	# No size meets this bound, so the search is soon over.
	capacity*) replacing '--strategies global --nodes 1 --max-lag 1us --forecast-cores 2 --scenario steady --cost-model yarn --duration 1s' "$real" "$@" ;;
	advise*) replacing '--nodes 20 --cost grant=50ms --forecast-cores 2 --scenario steady --duration 300ms' \
		"$real" advise --cost-model yarn "${@:2}" ;;
	run*--trace*) replacing '--speed 300' "$real" "$@" ;;
	run*--profile*) replacing '--nodes 300 --scenario steady --cost-model yarn --duration 200ms' "$real" "$@" ;;
	run*) replacing '--nodes 100 --forecast-cores 2 --cost-model yarn --duration 1s' "$real" "$@" ;;
	verify) "$real" verify --strategies rwlock --scenario steady --nodes 50 --duration 100ms --events 1 ;;
	diff\ old/*)
		"$real" compare --strategies global --nodes 100 --forecast-cores 2 --count 4 --duration 1s --out old
		cp -r old new
		"$real" "$@"
		;;
	diff*) replacing '--max-regression 100000%' "$real" "$@" ;;
	# In its own folder, the example is compiled only once for all runs of the test.
	locks\ test*) (out=$PWD/locks.pprof && cd "$CLONE/docs/example-module" && "$real" locks test --out "$out" "${@:3}" -benchtime 5x) ;;
	*) "$real" "$@" ;;
	esac
}

go() {
	case "$*" in
	'run ./cmd/rmbench '*) rmbench "${@:3}" ;;
	'run ./docs/chart '*) command go -C "$CLONE" build -o "$GOBIN" ./docs/chart && chart "${@:3}" ;;
	'test ./...') ;; # which is what runs this
	test*\ -c\ *) cp "$(benchmarks)" "${@: -2:1}" ;;
	test*\ ./bench*) go_test_bench "${@:2}" ;;
	test*) command go -C "$CLONE/docs/example-module" "$@" -vet=off -benchtime 1x ;;
	tool*) "$(tool "$2")" "${@:3}" ;;
	*) command go -C "$CLONE" "$@" ;;
	esac
}

# The gate compares the clone with itself, and so needs no second checkout.
git() { [[ $1 == worktree ]]; }

# go would link the benchmarks, and look for a tool, anew for each command.
benchmarks() {
	[[ -e $GOBIN/bench.test ]] || command go -C "$CLONE" test -c -vet=off -o "$GOBIN/bench.test" ./bench >&2
	echo "$GOBIN/bench.test"
}

tool() {
	[[ -e $GOBIN/$1.path ]] || command go -C "$CLONE" tool -n "$1" >"$GOBIN/$1.path"
	cat "$GOBIN/$1.path"
}

go_test_bench() {
	local argument arguments=() smaller='-nodes 100 -test.benchtime 1x'
	for argument; do
		case $argument in
		-run | -bench | -benchtime | -count | -cpu | -cpuprofile | -mutexprofile) arguments+=("-test.${argument#-}") ;;
		./bench) ;;
		*) arguments+=("$argument") ;;
		esac
	done
	case "$*" in
	*Operation*) ;;
	*\ -profile\ *) smaller+=' -duration 200ms' ;;
	*) smaller+=' -forecast-cores 2 -duration 300ms' ;;
	esac
	replacing "$smaller" "$(benchmarks)" "${arguments[@]}"
}

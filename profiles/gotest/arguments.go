package gotest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/loadgen/input"
)

// The flags of go test. One that is in no list is the test's own.
var (
	switches = strings.Fields(`a artifacts asan benchmem buildvcs c cover failfast fullpath json linkshared modcacherw msan n
		race short trimpath v work x`)
	valued = strings.Fields(`C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode coverpkg
		coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile
		memprofilerate mod modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip
		tags timeout toolexec trace vet`)
	// selecting decide which files are built.
	selecting = strings.Fields("asan mod modfile msan race tags")
)

// refuse returns an error for a flag that cannot go with the overlay.
func refuse(name, value string) error {
	switch {
	case name == "overlay":
		return input.Errorf("go takes only one -overlay, and 'rmbench locks test' needs it")
	case strings.HasPrefix(name, "cover") && slices.Contains(slices.Concat(switches, valued), name) && value != "false":
		return input.Errorf("leave out -%s: for coverage, go reads the files as they are on disk, so their locks would not be metered", name)
	}
	return nil
}

// TakesValue reports whether an argument is a flag of go test whose value is the next argument.
func TakesValue(arg string) bool {
	name, _, hasValue := splitFlag(arg)
	return !hasValue && slices.Contains(valued, name)
}

// splitFlag returns no name for an argument that is not a flag.
func splitFlag(arg string) (name, value string, hasValue bool) {
	name, isFlag := strings.CutPrefix(arg, "-")
	if !isFlag {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(strings.TrimPrefix(name, "-"), "test."), "=")
}

// arguments is what rmbench must understand of the arguments of go test.
type arguments struct {
	all        []string // but for -C
	dir        string
	packages   []string
	buildFlags []string
	ldflags    []int // the places in all that end with a value of -ldflags
}

// parseArguments follows go: the packages are the first run of words, unless a flag of the test's own comes before it.
func parseArguments(given []string) (arguments, error) {
	var a arguments
	packagesOver := false
	for len(given) > 0 && given[0] != "-args" && given[0] != "--args" && given[0] != "--" {
		words := given[:1]
		name, value, _ := splitFlag(given[0])
		if TakesValue(given[0]) {
			if len(given) == 1 {
				return a, input.Errorf("the flag %s of go test needs a value", given[0])
			}
			words, value = given[:2], given[1]
		}
		given = given[len(words):]
		if err := refuse(name, value); err != nil {
			return a, err
		}
		switch {
		case name == "C":
			a.dir = value
			continue
		case name == "ldflags":
			a.ldflags = append(a.ldflags, len(a.all)+len(words)-1)
		case slices.Contains(selecting, name):
			a.buildFlags = append(a.buildFlags, words...)
		case name == "" && !packagesOver:
			a.packages = append(a.packages, words[0])
		}
		if name != "" && (len(a.packages) > 0 || !slices.Contains(switches, name) && !slices.Contains(valued, name)) {
			packagesOver = true
		}
		a.all = append(a.all, words...)
	}
	a.all = append(a.all, given...)
	return a, nil
}

// withLinkerFlag adds a flag to every -ldflags, since only the last one counts.
func (a arguments) withLinkerFlag(flag string, goFlags map[string]string) []string {
	all := slices.Clone(a.all)
	for _, i := range a.ldflags {
		all[i] = withFlag(all[i], flag)
	}
	return slices.Insert(all, 0, withFlag("-ldflags="+goFlags["ldflags"], flag))
}

func withFlag(flags, flag string) string {
	if flags == "" || flags == "-ldflags=" {
		return flags + flag
	}
	return flags + " " + flag
}

// parseGoFlags reads GOFLAGS, whose words may be in quotes.
func parseGoFlags(goFlags string) (map[string]string, error) {
	values := map[string]string{}
	for rest := strings.TrimSpace(goFlags); rest != ""; rest = strings.TrimSpace(rest) {
		var word string
		if quote := rest[:1]; quote == `"` || quote == "'" {
			word, rest, _ = strings.Cut(rest[1:], quote)
		} else {
			word, rest, _ = strings.Cut(rest, " ")
		}
		name, value, _ := splitFlag(word)
		if err := refuse(name, value); err != nil {
			return nil, fmt.Errorf("GOFLAGS: %w", err)
		}
		values[name] = value
	}
	return values, nil
}

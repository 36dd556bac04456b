package profiles

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/rmbench/rmbench/locking/metered"
)

const maxProfileSize = 256 << 20

const howToProfile = "a lock profile comes from 'rmbench locks test', from metered.StartProfile or metered.Handler in your program " +
	"(see docs/your-program.md), or is the locks.pprof of 'rmbench run --profile DIR'"

// ReadLocks reads a lock profile. The error for any other file says what that is, and how to make the right one.
func ReadLocks(path string) (*Locks, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", path, err, howToProfile)
	}
	for _, wanted := range metered.NewProfile().SampleType {
		if !slices.ContainsFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == wanted.Type && t.Unit == wanted.Unit }) {
			return nil, fmt.Errorf("%s: this is %s; %s", path, kindOf(p), howToProfile)
		}
	}
	return SumLocks(p), nil
}

func parse(file io.Reader) (*profile.Profile, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxProfileSize+1))
	if unpacked, notGzip := gzip.NewReader(bytes.NewReader(data)); err == nil && notGzip == nil {
		if data, err = io.ReadAll(io.LimitReader(unpacked, maxProfileSize+1)); err != nil {
			return nil, fmt.Errorf("the file is cut short or damaged (%w)", err)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, errors.New("the file is empty, as it is until metered.StopProfile is called")
	case len(data) > maxProfileSize:
		return nil, fmt.Errorf("the profile is larger than the limit of %d MiB", maxProfileSize>>20)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, errors.New("this is not a pprof file")
	}
	return p, nil
}

func kindOf(p *profile.Profile) string {
	var types []string
	for _, t := range p.SampleType {
		types = append(types, t.Type)
	}
	switch has := func(name string) bool { return slices.Contains(types, name) }; {
	case has("cpu"):
		return "a CPU profile"
	case has("delay"):
		return "a mutex or block profile of Go's, which has no holds and no waiter beside its holder"
	case has("alloc_space"), has("inuse_space"), has("space"):
		return "a heap profile"
	case has("goroutine"):
		return "a goroutine profile"
	case has("lag"):
		return "rmbench's profile of lag"
	}
	return fmt.Sprintf("a profile of %q", strings.Join(types, ", "))
}

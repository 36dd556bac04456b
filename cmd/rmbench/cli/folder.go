package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/rmbench/rmbench/internal/runner/outdir"
	"github.com/rmbench/rmbench/loadgen/input"
)

// claimFolder takes the folder of --out or, without one, makes the first default folder that is free.
func claimFolder(out string) (dir string, release func(), err error) {
	for n := 1; out == ""; n++ {
		dir = defaultFolder
		if n > 1 {
			dir = fmt.Sprintf("%s-%d", defaultFolder, n)
		}
		if err := os.Mkdir(dir, 0o777); err == nil {
			out = dir
		} else if !errors.Is(err, fs.ErrExist) {
			return "", nil, unusableFolder(err)
		}
	}
	if release, err = outdir.ClaimEmpty(out); err != nil {
		return "", nil, unusableFolder(err)
	}
	return out, release, nil
}

func unusableFolder(err error) error {
	return input.Errorf("%w; name another folder with --out", err)
}

// paced leaves out a save that comes so soon after the last that saving would take over a tenth of the time.
// A save is of the whole study, so after each of many quick runs its cost would grow with the square of their number.
func paced(save func() error) func() error {
	const rest = 10
	var next time.Time
	return func() error {
		began := time.Now()
		if began.Before(next) {
			return nil
		}
		err := save()
		next = began.Add(rest * time.Since(began))
		return err
	}
}

//go:build unix

package outdir

import (
	"cmp"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func lock(path string) (*os.File, func(), error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // without the lock's name, which the user never gave
	}
	// Any other error is of a file system that has no locks, which is no reason to refuse it.
	isHeld := errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
	// A holder removes the file before it lets go, so a lock on a file that has lost its name keeps nobody out.
	opened, err := file.Stat()
	named, _ := os.Stat(path) // nil is not the same file
	if isHeld || err != nil || !os.SameFile(opened, named) {
		_ = file.Close()
		return nil, nil, cmp.Or(err, ErrBusy)
	}
	return file, func() {
		_ = os.Remove(path) // one that stays is harmless
		_ = file.Close()
	}, nil
}

// Package outdir is how every command writes into a folder without spoiling what is finished there.
// A command claims the folder before it starts work, and replaces a set of files whole or not at all.
package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The reasons why a folder that can be written is refused. They come inside an [fs.PathError].
var (
	ErrBusy     = errors.New("another rmbench command is writing there")
	ErrNotEmpty = errors.New("the folder is not empty")
)

// lockName is there only while a folder is claimed, or after a crash. The system holds the lock, so a crash leaves no claim.
const lockName = ".rmbench-lock"

// Claim makes a folder if need be, checks that it can be written, and keeps other commands out of it until release.
func Claim(dir string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	file, release, err := lock(filepath.Join(dir, lockName))
	if err != nil {
		return nil, &fs.PathError{Op: "write", Path: dir, Err: err}
	}
	if _, err := file.Write([]byte{'\n'}); err != nil { // an empty file fits on a full disk
		release()
		return nil, err
	}
	return release, nil
}

// ClaimEmpty is [Claim] for a folder that must hold nobody's work.
func ClaimEmpty(dir string) (release func(), err error) {
	if release, err = Claim(dir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if slices.ContainsFunc(entries, isWork) {
		err = &fs.PathError{Op: "write", Path: dir, Err: ErrNotEmpty}
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// isWork is false for what Git and file managers leave in a folder that their user calls empty.
func isWork(entry fs.DirEntry) bool {
	return !strings.HasPrefix(entry.Name(), ".") && !slices.Contains([]string{"Thumbs.db", "desktop.ini", "lost+found"}, entry.Name())
}

// Check reports whether a folder can be claimed now.
func Check(dir string) error {
	release, err := Claim(dir)
	if err == nil {
		release()
	}
	return err
}
